-- +goose Up
CREATE TABLE `api_keys` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL,
  `prefix` text NOT NULL,
  `hash` text NOT NULL,
  `role` text NOT NULL,
  `created_at` datetime NOT NULL,
  `revoked_at` datetime NULL,
  `merchant_id` integer NULL,
  CONSTRAINT `api_keys_merchants_merchant` FOREIGN KEY (`merchant_id`) REFERENCES `merchants` (`id`) ON DELETE NO ACTION
);
CREATE UNIQUE INDEX `api_keys_hash_key` ON `api_keys` (`hash`);
CREATE TABLE `accounts` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL,
  `email` text NOT NULL,
  `password_hash` text NULL,
  `role` text NOT NULL,
  `disabled` bool NOT NULL DEFAULT (false),
  `epoch` integer NOT NULL DEFAULT (1),
  `created_at` datetime NOT NULL,
  `merchant_id` integer NULL,
  CONSTRAINT `accounts_merchants_merchant` FOREIGN KEY (`merchant_id`) REFERENCES `merchants` (`id`) ON DELETE NO ACTION
);
CREATE UNIQUE INDEX `accounts_email_key` ON `accounts` (`email`);
CREATE TABLE `audit_entries` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `at` datetime NOT NULL,
  `actor` text NOT NULL,
  `actor_kind` text NOT NULL,
  `actor_id` integer NOT NULL,
  `action` text NOT NULL,
  `subject_type` text NOT NULL,
  `subject_id` integer NULL,
  `subject_name` text NOT NULL,
  `changes` json NOT NULL
);
CREATE INDEX `auditentry_subject_type_id` ON `audit_entries` (`subject_type`, `id`);
CREATE INDEX `auditentry_subject_id_id` ON `audit_entries` (`subject_id`, `id`);
CREATE TABLE `campaigns` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `phase` text NOT NULL,
  `starts_at` datetime NOT NULL,
  `ends_at` datetime NOT NULL,
  `allocation` text NOT NULL,
  `draw_at` datetime NULL,
  `seed` blob NULL,
  `waiting_list` bool NOT NULL,
  `invited_only` bool NOT NULL,
  `external_id` text NULL,
  `name` text NOT NULL,
  `search_name` text NOT NULL,
  `description` text NOT NULL,
  `time_zone` text NOT NULL,
  `checkout_url` text NULL,
  `version` integer NOT NULL DEFAULT (1),
  `created_at` datetime NOT NULL
);
CREATE UNIQUE INDEX `campaigns_external_id_key` ON `campaigns` (`external_id`);
CREATE TABLE `deliveries` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `webhook_id` integer NOT NULL,
  `message_id` text NOT NULL,
  `event` text NOT NULL,
  `body` text NOT NULL,
  `status` text NOT NULL,
  `attempts` integer NOT NULL,
  `created_at` datetime NOT NULL,
  `last_attempt_at` datetime NULL,
  `next_attempt_at` datetime NULL,
  `response_status` integer NULL,
  `response` text NULL
);
CREATE INDEX `delivery_webhook_id_status_id` ON `deliveries` (`webhook_id`, `status`, `id`);
CREATE INDEX `delivery_webhook_id_next_attempt_at` ON `deliveries` (`webhook_id`, `next_attempt_at`) WHERE next_attempt_at IS NOT NULL;
CREATE TABLE `entries` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `voucher_id` integer NOT NULL,
  `buyer_id` text NOT NULL,
  `turn` integer NOT NULL,
  `status` text NOT NULL,
  `ticket` blob NULL,
  `place` integer NULL,
  `order_id` integer NULL,
  `created_at` datetime NOT NULL,
  `left_at` datetime NULL
);
CREATE UNIQUE INDEX `entry_buyer_id_voucher_id_turn` ON `entries` (`buyer_id`, `voucher_id`, `turn`);
CREATE INDEX `entry_voucher_id_ticket` ON `entries` (`voucher_id`, `ticket`) WHERE ((place IS NULL) AND (ticket IS NOT NULL));
CREATE UNIQUE INDEX `entry_voucher_id_place` ON `entries` (`voucher_id`, `place`) WHERE place IS NOT NULL;
CREATE INDEX `entry_left` ON `entries` (`voucher_id`, `place`) WHERE left_at IS NOT NULL;
CREATE TABLE `invites` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `upload_id` integer NOT NULL,
  `campaign_id` integer NOT NULL,
  `buyer_id` text NOT NULL
);
CREATE UNIQUE INDEX `invite_campaign_id_buyer_id` ON `invites` (`campaign_id`, `buyer_id`);
CREATE INDEX `invite_upload_id` ON `invites` (`upload_id`);
CREATE TABLE `links` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `hash` text NOT NULL,
  `account_id` integer NULL,
  `expires_at` datetime NOT NULL
);
CREATE UNIQUE INDEX `links_hash_key` ON `links` (`hash`);
CREATE TABLE `merchants` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL
);
CREATE UNIQUE INDEX `merchants_name_key` ON `merchants` (`name`);
CREATE TABLE `orders` (
  `id` integer NOT NULL,
  `voucher_id` integer NOT NULL,
  `buyer_id` text NOT NULL,
  `idempotency_key` text NULL,
  `slot` integer NULL,
  `status` text NOT NULL,
  `source` text NOT NULL,
  `title` text NOT NULL,
  `price_minor` integer NOT NULL,
  `currency` text NOT NULL,
  `face_minor` integer NULL,
  `face_currency` text NULL,
  `valid_from` datetime NULL,
  `valid_until` datetime NULL,
  `code_key` text NULL,
  `code_text` text NULL,
  `created_at` datetime NOT NULL,
  `held_until` datetime NULL,
  `expired_at` datetime NULL,
  `confirmed_at` datetime NULL,
  `cancelled_at` datetime NULL,
  `cancelled_by` text NULL,
  `redeemed_at` datetime NULL,
  `redeemed_by` text NULL,
  `redeem_key` text NULL,
  `refund_due` bool NOT NULL,
  `version` integer NOT NULL,
  PRIMARY KEY (`id`),
  CONSTRAINT `orders_live_have_slots` CHECK (CASE WHEN status IN ('PENDING', 'CONFIRMED', 'REDEEMED') THEN slot IS NOT NULL ELSE slot IS NULL END),
  CONSTRAINT `orders_slot_in_range` CHECK (slot >= 1 AND slot <= 1000)
);
CREATE UNIQUE INDEX `order_buyer_id_voucher_id_idempotency_key` ON `orders` (`buyer_id`, `voucher_id`, `idempotency_key`);
CREATE UNIQUE INDEX `order_buyer_id_voucher_id_slot` ON `orders` (`buyer_id`, `voucher_id`, `slot`);
CREATE UNIQUE INDEX `order_code_key` ON `orders` (`code_key`) WHERE code_key IS NOT NULL;
CREATE INDEX `order_voucher_id_held_until` ON `orders` (`voucher_id`, `held_until`) WHERE held_until IS NOT NULL;
CREATE INDEX `order_voucher_id_status_id` ON `orders` (`voucher_id`, `status`, `id`) WHERE version > 0;
CREATE INDEX `order_refund_due` ON `orders` (`id`) WHERE refund_due;
CREATE INDEX `order_redeemed_at` ON `orders` (`redeemed_at`) WHERE redeemed_at IS NOT NULL;
CREATE TABLE `payments` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `order_id` integer NOT NULL,
  `reference` text NOT NULL,
  `amount_minor` integer NOT NULL,
  `currency` text NOT NULL,
  `status` text NOT NULL,
  `refusal` text NOT NULL,
  `reported_at` datetime NOT NULL,
  `reported_by` text NOT NULL,
  `refunded_at` datetime NULL,
  `refunded_by` text NULL
);
CREATE UNIQUE INDEX `payment_order_id_reference` ON `payments` (`order_id`, `reference`);
CREATE INDEX `payment_reference` ON `payments` (`reference`);
CREATE INDEX `payment_reported_at` ON `payments` (`reported_at`);
CREATE TABLE `pool_codes` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `upload_id` integer NOT NULL,
  `voucher_id` integer NOT NULL,
  `code_key` text NOT NULL,
  `code_text` text NOT NULL,
  `order_id` integer NULL
);
CREATE UNIQUE INDEX `pool_codes_code_key_key` ON `pool_codes` (`code_key`);
CREATE INDEX `poolcode_upload_id_id` ON `pool_codes` (`upload_id`, `id`) WHERE order_id IS NULL;
CREATE TABLE `secrets` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL,
  `data` blob NOT NULL
);
CREATE UNIQUE INDEX `secrets_name_key` ON `secrets` (`name`);
CREATE TABLE `sessions` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `hash` text NOT NULL,
  `data` blob NOT NULL,
  `expires_at` datetime NOT NULL
);
CREATE UNIQUE INDEX `sessions_hash_key` ON `sessions` (`hash`);
CREATE TABLE `stock_adjustments` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `idempotency_key` text NOT NULL,
  `delta` integer NOT NULL,
  `voucher_id` integer NOT NULL,
  CONSTRAINT `stock_adjustments_vouchers_voucher` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers` (`id`) ON DELETE CASCADE
);
CREATE UNIQUE INDEX `stockadjustment_voucher_id_idempotency_key` ON `stock_adjustments` (`voucher_id`, `idempotency_key`);
CREATE TABLE `tallies` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `campaign_id` integer NOT NULL,
  `kind` text NOT NULL,
  `step_seconds` integer NOT NULL,
  `unix_start` integer NOT NULL,
  `total` integer NOT NULL
);
CREATE UNIQUE INDEX `tally_campaign_id_kind_step_seconds_unix_start` ON `tallies` (`campaign_id`, `kind`, `step_seconds`, `unix_start`);
CREATE TABLE `uploads` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `campaign_id` integer NOT NULL,
  `voucher_id` integer NULL,
  `state` text NOT NULL,
  `progress_key` text NULL,
  `done` integer NOT NULL DEFAULT (0),
  `total` integer NULL,
  `touched_at` datetime NOT NULL
);
CREATE INDEX `upload_campaign_id` ON `uploads` (`campaign_id`);
CREATE INDEX `upload_voucher_id` ON `uploads` (`voucher_id`);
CREATE TABLE `vouchers` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `phase` text NOT NULL,
  `starts_at` datetime NOT NULL,
  `ends_at` datetime NOT NULL,
  `allocation` text NOT NULL,
  `draw_at` datetime NULL,
  `seed` blob NULL,
  `waiting_list` bool NOT NULL,
  `invited_only` bool NOT NULL,
  `title` text NOT NULL,
  `description` text NOT NULL,
  `price_minor` integer NOT NULL,
  `currency` text NOT NULL,
  `face_minor` integer NULL,
  `face_currency` text NULL,
  `per_buyer_limit` integer NOT NULL,
  `hold_seconds` integer NOT NULL,
  `valid_from` datetime NULL,
  `valid_until` datetime NULL,
  `code_source` text NOT NULL,
  `version` integer NOT NULL DEFAULT (1),
  `revision` integer NOT NULL DEFAULT (1),
  `stock` integer NOT NULL,
  `remaining` integer NOT NULL,
  `pending` integer NOT NULL DEFAULT (0),
  `confirmed` integer NOT NULL DEFAULT (0),
  `redeemed` integer NOT NULL DEFAULT (0),
  `cancelled` integer NOT NULL DEFAULT (0),
  `expired` integer NOT NULL DEFAULT (0),
  `revenue` json NULL,
  `sold_out_at` datetime NULL,
  `next_expiry` datetime NULL,
  `entered` integer NOT NULL DEFAULT (0),
  `waiting` integer NOT NULL DEFAULT (0),
  `queue_head` integer NOT NULL DEFAULT (0),
  `queue_tail` integer NOT NULL DEFAULT (0),
  `drawn` bool NOT NULL DEFAULT (false),
  `campaign_id` integer NOT NULL,
  `merchant_id` integer NULL,
  CONSTRAINT `vouchers_campaigns_campaign` FOREIGN KEY (`campaign_id`) REFERENCES `campaigns` (`id`) ON DELETE NO ACTION,
  CONSTRAINT `vouchers_merchants_merchant` FOREIGN KEY (`merchant_id`) REFERENCES `merchants` (`id`) ON DELETE NO ACTION,
  CONSTRAINT `vouchers_remaining_in_range` CHECK (remaining >= 0 AND remaining <= stock),
  CONSTRAINT `vouchers_stock_adds_up` CHECK (stock = remaining + pending + confirmed + redeemed)
);
CREATE INDEX `voucher_campaign_id` ON `vouchers` (`campaign_id`);
CREATE TABLE `webhooks` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `url` text NOT NULL,
  `events` json NOT NULL,
  `secret` text NOT NULL,
  `previous_secret` text NULL,
  `rotated_at` datetime NULL,
  `created_at` datetime NOT NULL
);
