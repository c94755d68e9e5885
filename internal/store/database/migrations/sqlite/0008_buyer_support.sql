-- +goose Up
CREATE TABLE `buyer_records` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `buyer_id` text NOT NULL,
  `blocked_mailbox` text NULL,
  `blocked_at` datetime NULL,
  `blocked_by` text NULL,
  `block_reason` text NULL
);
CREATE UNIQUE INDEX `buyer_records_buyer_id_key` ON `buyer_records` (`buyer_id`);
CREATE INDEX `buyerrecord_blocked_mailbox` ON `buyer_records` (`blocked_mailbox`) WHERE blocked_mailbox IS NOT NULL;
CREATE TABLE `link_replacements` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `campaign_id` integer NOT NULL,
  `buyer_id` text NOT NULL,
  `serial` integer NOT NULL,
  `idempotency_key` text NOT NULL,
  `created_at` datetime NOT NULL
);
CREATE UNIQUE INDEX `linkreplacement_buyer_id_campaign_id_serial` ON `link_replacements` (`buyer_id`, `campaign_id`, `serial`);
