-- +goose Up
CREATE TABLE `carry_overs` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `units` integer NOT NULL,
  `at` datetime NOT NULL,
  `source_id` integer NOT NULL,
  `target_id` integer NULL,
  CONSTRAINT `carry_overs_vouchers_source` FOREIGN KEY (`source_id`) REFERENCES `vouchers` (`id`) ON DELETE NO ACTION,
  CONSTRAINT `carry_overs_vouchers_target` FOREIGN KEY (`target_id`) REFERENCES `vouchers` (`id`) ON DELETE SET NULL
);
CREATE INDEX `carryover_source_id` ON `carry_overs` (`source_id`);
CREATE INDEX `carryover_target_id` ON `carry_overs` (`target_id`);
CREATE TABLE `schedules` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `days` json NOT NULL,
  `time_of_day` text NOT NULL,
  `not_before` datetime NULL,
  `not_after` datetime NULL,
  `carry_over` bool NOT NULL,
  `handled_until` datetime NOT NULL,
  `series_id` integer NOT NULL,
  `template_id` integer NOT NULL,
  CONSTRAINT `schedules_series_series` FOREIGN KEY (`series_id`) REFERENCES `series` (`id`) ON DELETE CASCADE,
  CONSTRAINT `schedules_campaigns_template` FOREIGN KEY (`template_id`) REFERENCES `campaigns` (`id`) ON DELETE NO ACTION
);
CREATE TABLE `waves` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `opens_at` datetime NOT NULL,
  `state` text NOT NULL,
  `template_stamp` text NOT NULL DEFAULT (''),
  `copy_stamp` text NOT NULL DEFAULT (''),
  `invited_stamp` text NOT NULL DEFAULT (''),
  `invited_after` text NULL,
  `series_id` integer NOT NULL,
  `campaign_id` integer NULL,
  CONSTRAINT `waves_series_series` FOREIGN KEY (`series_id`) REFERENCES `series` (`id`) ON DELETE CASCADE,
  CONSTRAINT `waves_campaigns_campaign` FOREIGN KEY (`campaign_id`) REFERENCES `campaigns` (`id`) ON DELETE SET NULL
);
CREATE UNIQUE INDEX `wave_series_id_opens_at` ON `waves` (`series_id`, `opens_at`);
CREATE UNIQUE INDEX `wave_campaign_id` ON `waves` (`campaign_id`);
CREATE TABLE `wave_vouchers` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `template_voucher_id` integer NOT NULL,
  `voucher_id` integer NOT NULL,
  CONSTRAINT `wave_vouchers_vouchers_voucher` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers` (`id`) ON DELETE CASCADE
);
CREATE UNIQUE INDEX `schedule_series_id` ON `schedules` (`series_id`);
CREATE UNIQUE INDEX `wavevoucher_voucher_id` ON `wave_vouchers` (`voucher_id`);
