-- +goose Up
ALTER TABLE "audit_entries" ADD COLUMN "campaign_id" bigint NULL;
ALTER TABLE "audit_entries" ADD COLUMN "search_text" character varying NULL;
UPDATE "audit_entries" SET "campaign_id" = "subject_id" WHERE "subject_type" = 'campaign';
UPDATE "audit_entries"
  SET "campaign_id" = (SELECT v."campaign_id" FROM "vouchers" AS v WHERE v."id" = "audit_entries"."subject_id")
  WHERE "subject_type" = 'voucher';
CREATE INDEX "auditentry_campaign_id_id" ON "audit_entries" ("campaign_id", "id") WHERE campaign_id IS NOT NULL;
CREATE INDEX "auditentry_actor_kind_actor_id_id" ON "audit_entries" ("actor_kind", "actor_id", "id");
CREATE INDEX "auditentry_unsearchable" ON "audit_entries" ("id") WHERE search_text IS NULL;

ALTER TABLE "webhooks" ADD COLUMN "older_secrets" jsonb NULL;
ALTER TABLE "webhooks" ADD COLUMN "idempotency_key" character varying NULL;
ALTER TABLE "webhooks" ADD COLUMN "failing_since" timestamptz NULL;
ALTER TABLE "webhooks" ADD COLUMN "last_failure" character varying NULL;
