-- +goose Up
ALTER TABLE `campaigns` ADD COLUMN `picture_id` integer NULL;
ALTER TABLE `vouchers` ADD COLUMN `picture_id` integer NULL;
CREATE TABLE `buyer_sessions` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `hash` text NOT NULL,
  `buyer_id` text NOT NULL,
  `created_at` datetime NOT NULL,
  `expires_at` datetime NOT NULL,
  `ended_at` datetime NULL
);
CREATE UNIQUE INDEX `buyer_sessions_hash_key` ON `buyer_sessions` (`hash`);
CREATE INDEX `buyersession_buyer_id` ON `buyer_sessions` (`buyer_id`);
CREATE INDEX `buyersession_expires_at` ON `buyer_sessions` (`expires_at`);
CREATE INDEX `buyersession_ended_at` ON `buyer_sessions` (`ended_at`) WHERE ended_at IS NOT NULL;
CREATE TABLE `mailboxes` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `address` text NOT NULL,
  `language` text NULL,
  `asked_at` datetime NOT NULL
);
CREATE UNIQUE INDEX `mailboxes_address_key` ON `mailboxes` (`address`);
CREATE INDEX `mailbox_asked_at` ON `mailboxes` (`asked_at`) WHERE language IS NULL;
CREATE TABLE `pictures` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `hash` text NOT NULL,
  `content_type` text NOT NULL,
  `width` integer NOT NULL,
  `height` integer NOT NULL,
  `data` blob NOT NULL,
  `created_at` datetime NOT NULL
);
CREATE UNIQUE INDEX `pictures_hash_key` ON `pictures` (`hash`);
CREATE TABLE `reminder_cursors` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `voucher_id` integer NOT NULL,
  `lapses_at` datetime NOT NULL,
  `order_id` integer NOT NULL
);
CREATE UNIQUE INDEX `reminder_cursors_voucher_id_key` ON `reminder_cursors` (`voucher_id`);
CREATE TABLE `shop` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL DEFAULT (''),
  `colour` text NULL,
  `contact_email` text NULL,
  `contact_phone` text NULL,
  `contact_address` text NULL,
  `terms_url` text NULL,
  `privacy_url` text NULL,
  `logo_id` integer NULL,
  `language` text NOT NULL DEFAULT ('en'),
  `email_sign_in` bool NOT NULL DEFAULT (false),
  `email_notices` bool NOT NULL DEFAULT (false),
  `home_page` bool NOT NULL DEFAULT (false),
  `allowed_domains` json NULL,
  `refused_domains` json NULL,
  `version` integer NOT NULL DEFAULT (1)
);
CREATE TABLE `sign_in_codes` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `request_hash` text NOT NULL,
  `email` text NOT NULL,
  `mailbox` text NOT NULL,
  `code` text NOT NULL,
  `challenge` text NULL,
  `mails` integer NOT NULL,
  `wrong_tries` integer NOT NULL,
  `created_at` datetime NOT NULL,
  `used_at` datetime NULL
);
CREATE UNIQUE INDEX `sign_in_codes_request_hash_key` ON `sign_in_codes` (`request_hash`);
CREATE UNIQUE INDEX `sign_in_codes_challenge_key` ON `sign_in_codes` (`challenge`);
CREATE INDEX `signincode_mailbox` ON `sign_in_codes` (`mailbox`);
CREATE INDEX `signincode_created_at` ON `sign_in_codes` (`created_at`);
