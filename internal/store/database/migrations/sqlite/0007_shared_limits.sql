-- +goose Up
CREATE TABLE `series` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL,
  `slug` text NOT NULL,
  `time_zone` text NOT NULL,
  `per_buyer_limit` integer NULL,
  `per_buyer_daily_limit` integer NULL,
  `version` integer NOT NULL DEFAULT (1),
  `created_at` datetime NOT NULL
);
CREATE UNIQUE INDEX `series_slug_key` ON `series` (`slug`);
ALTER TABLE `campaigns` ADD COLUMN `per_buyer_limit` integer NULL;
ALTER TABLE `campaigns` ADD COLUMN `series_id` integer NULL
  CONSTRAINT `campaigns_series_series` REFERENCES `series` (`id`) ON DELETE NO ACTION;

ALTER TABLE `vouchers` ADD COLUMN `campaign_limit` integer NOT NULL DEFAULT (0);
ALTER TABLE `vouchers` ADD COLUMN `series_id` integer NOT NULL DEFAULT (0);
ALTER TABLE `vouchers` ADD COLUMN `series_limit` integer NOT NULL DEFAULT (0);
ALTER TABLE `vouchers` ADD COLUMN `daily_limit` integer NOT NULL DEFAULT (0);
ALTER TABLE `vouchers` ADD COLUMN `series_zone` text NOT NULL DEFAULT ('');
ALTER TABLE `vouchers` ADD COLUMN `by_mailbox_since` datetime NULL;
CREATE TABLE `limit_slots` (
  `id` integer NOT NULL,
  `person` text NOT NULL,
  `campaign_id` integer NOT NULL,
  `campaign_slot` integer NULL,
  `series_id` integer NOT NULL,
  `series_slot` integer NULL,
  `day` integer NOT NULL,
  `day_slot` integer NULL,
  `recounted` bool NOT NULL,
  PRIMARY KEY (`id`)
);
CREATE UNIQUE INDEX `limitslot_person_campaign_id_campaign_slot` ON `limit_slots` (`person`, `campaign_id`, `campaign_slot`);
CREATE UNIQUE INDEX `limitslot_person_series_id_series_slot` ON `limit_slots` (`person`, `series_id`, `series_slot`)
  WHERE series_slot IS NOT NULL;
CREATE UNIQUE INDEX `limitslot_person_series_id_day_day_slot` ON `limit_slots` (`person`, `series_id`, `day`, `day_slot`)
  WHERE day_slot IS NOT NULL;

ALTER TABLE `orders` ADD COLUMN `unit` integer NOT NULL DEFAULT (1);
DROP INDEX `order_buyer_id_voucher_id_idempotency_key`;
CREATE UNIQUE INDEX `order_buyer_id_voucher_id_idempotency_key_unit` ON `orders` (`buyer_id`, `voucher_id`, `idempotency_key`, `unit`);
ALTER TABLE `payments` ADD COLUMN `first_order_id` integer NULL;
ALTER TABLE `entries` ADD COLUMN `passed_over` text NULL;

-- The mailboxes of the addresses that are already stored, as domain.Mailbox gives them.
CREATE TEMPORARY TABLE mailboxes AS
WITH buyers AS (
  SELECT DISTINCT buyer_id FROM
    (SELECT buyer_id FROM orders UNION ALL SELECT buyer_id FROM entries UNION ALL SELECT buyer_id FROM invites) AS stored
  WHERE (buyer_id LIKE '_%+%@_%._%' OR buyer_id LIKE '_%@gmail.com' OR buyer_id LIKE '_%@googlemail.com')
    AND buyer_id NOT LIKE '%@%@%' AND buyer_id NOT LIKE '% %'
), addresses AS (
  SELECT buyer_id, substr(buyer_id, 1, instr(buyer_id, '@') - 1) AS name, substr(buyer_id, instr(buyer_id, '@')) AS host FROM buyers
), untagged AS (
  SELECT buyer_id, CASE WHEN instr(name, '+') > 1 THEN substr(name, 1, instr(name, '+') - 1) ELSE name END AS name, host FROM addresses
)
SELECT buyer_id AS address,
  CASE WHEN host IN ('@gmail.com', '@googlemail.com') THEN replace(name, '.', '') || '@gmail.com' ELSE name || host END AS folded
FROM untagged;
DELETE FROM mailboxes WHERE folded = address;
CREATE UNIQUE INDEX mailboxes_address ON mailboxes (address);
ALTER TABLE `orders` ADD COLUMN `mailbox` text NULL;
UPDATE orders SET mailbox = folded FROM mailboxes WHERE buyer_id = address;
CREATE INDEX `order_mailbox_voucher_id` ON `orders` (`mailbox`, `voucher_id`) WHERE mailbox IS NOT NULL;
ALTER TABLE `entries` ADD COLUMN `mailbox` text NULL;
UPDATE entries SET mailbox = folded FROM mailboxes WHERE buyer_id = address;
CREATE INDEX `entry_mailbox_voucher_id` ON `entries` (`mailbox`, `voucher_id`) WHERE mailbox IS NOT NULL;
ALTER TABLE `invites` ADD COLUMN `mailbox` text NULL;
UPDATE invites SET mailbox = folded FROM mailboxes WHERE buyer_id = address;
CREATE INDEX `invite_mailbox_campaign_id` ON `invites` (`mailbox`, `campaign_id`) WHERE mailbox IS NOT NULL;
DROP TABLE mailboxes;
