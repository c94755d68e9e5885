-- +goose Up
ALTER TABLE `payments` ADD COLUMN `provider` text NULL;
ALTER TABLE `payments` ADD COLUMN `refund_key` text NULL;
ALTER TABLE `payments` ADD COLUMN `refund_failure` text NULL;
ALTER TABLE `payments` ADD COLUMN `notice` text NULL;
CREATE INDEX `payment_notice` ON `payments` (`id`) WHERE notice IS NOT NULL;
CREATE TABLE `checkouts` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `key` text NOT NULL,
  `provider` text NOT NULL,
  `campaign_id` integer NOT NULL,
  `order_ids` json NOT NULL,
  `state` text NOT NULL,
  `session_id` text NULL,
  `url` text NULL,
  `reference` text NULL,
  `created_at` datetime NOT NULL,
  `check_at` datetime NULL,
  `failures` integer NOT NULL DEFAULT (0)
);
CREATE UNIQUE INDEX `checkouts_key_key` ON `checkouts` (`key`);
CREATE INDEX `checkout_state_check_at` ON `checkouts` (`state`, `check_at`) WHERE check_at IS NOT NULL;
CREATE INDEX `checkout_reference` ON `checkouts` (`reference`);
CREATE TABLE `checkout_orders` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `order_id` integer NOT NULL,
  `checkout_id` integer NULL,
  `hold_limit` datetime NOT NULL,
  `hold_left_ms` integer NULL
);
CREATE UNIQUE INDEX `checkout_orders_order_id_key` ON `checkout_orders` (`order_id`);
CREATE INDEX `checkoutorder_checkout_id` ON `checkout_orders` (`checkout_id`) WHERE checkout_id IS NOT NULL;
CREATE TABLE `payment_feeds` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `provider` text NOT NULL,
  `listed_until` datetime NOT NULL,
  `heard_at` datetime NULL
);
CREATE UNIQUE INDEX `payment_feeds_provider_key` ON `payment_feeds` (`provider`);
