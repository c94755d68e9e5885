-- +goose Up
ALTER TABLE "orders" ADD COLUMN "terms" character varying NULL COLLATE "C";
ALTER TABLE "orders" ADD COLUMN "lapses_at" timestamptz NULL;
ALTER TABLE "orders" ADD COLUMN "redeemed_merchant_id" bigint NULL;
ALTER TABLE "orders" ADD COLUMN "bill_minor" bigint NULL;
ALTER TABLE "orders" ADD COLUMN "bill_currency" character varying NULL COLLATE "C";
ALTER TABLE "vouchers" ADD COLUMN "merchant_group_id" bigint NULL;
ALTER TABLE "vouchers" ADD COLUMN "terms" character varying NULL COLLATE "C";
ALTER TABLE "vouchers" ADD COLUMN "next_lapse" timestamptz NULL;
ALTER TABLE "vouchers" ADD COLUMN "extended_until" timestamptz NULL;

-- Orders that have lapsed already are left out, so that no events are sent for them.
UPDATE orders SET lapses_at = valid_until WHERE status = 'CONFIRMED' AND valid_until > now();
CREATE INDEX "order_voucher_id_lapses_at" ON "orders" ("voucher_id", "lapses_at") WHERE lapses_at IS NOT NULL;
UPDATE vouchers
SET next_lapse = (SELECT min(o.lapses_at) FROM orders AS o WHERE o.voucher_id = vouchers.id AND o.lapses_at IS NOT NULL);
