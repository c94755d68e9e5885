-- +goose Up
ALTER TABLE `merchants` ADD COLUMN `address` text NOT NULL DEFAULT '';
ALTER TABLE `merchants` ADD COLUMN `phone` text NOT NULL DEFAULT '';
CREATE INDEX `order_redeemed_merchant_id_id` ON `orders` (`redeemed_merchant_id`, `id`) WHERE redeemed_merchant_id IS NOT NULL;
ALTER TABLE `payments` ADD COLUMN `goodwill_minor` integer NULL;
ALTER TABLE `payments` ADD COLUMN `voided_at` datetime NULL;
ALTER TABLE `payments` ADD COLUMN `voided_by` text NULL;
ALTER TABLE `payments` ADD COLUMN `voided_id` integer NOT NULL DEFAULT 0;
ALTER TABLE `payments` ADD COLUMN `reason` text NULL;
DROP INDEX `payment_order_id_reference`;
CREATE UNIQUE INDEX `payment_order_id_reference_voided_id` ON `payments` (`order_id`, `reference`, `voided_id`);
CREATE TABLE `memberships` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `group_id` integer NOT NULL,
  `merchant_id` integer NOT NULL,
  CONSTRAINT `memberships_merchant_groups_group` FOREIGN KEY (`group_id`) REFERENCES `merchant_groups` (`id`) ON DELETE CASCADE,
  CONSTRAINT `memberships_merchants_merchant` FOREIGN KEY (`merchant_id`) REFERENCES `merchants` (`id`) ON DELETE NO ACTION
);
CREATE UNIQUE INDEX `membership_group_id_merchant_id` ON `memberships` (`group_id`, `merchant_id`);
CREATE INDEX `membership_merchant_id` ON `memberships` (`merchant_id`);
CREATE TABLE `merchant_groups` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL
);
CREATE UNIQUE INDEX `merchant_groups_name_key` ON `merchant_groups` (`name`);
CREATE TABLE `settlement_lines` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `at` datetime NOT NULL,
  `kind` text NOT NULL,
  `merchant_id` integer NOT NULL,
  `order_id` integer NOT NULL,
  `voucher_id` integer NOT NULL,
  `currency` text NOT NULL,
  `redemptions` integer NOT NULL,
  `face_minor` integer NOT NULL,
  `paid_minor` integer NOT NULL,
  `bill_minor` integer NOT NULL,
  `actor` text NOT NULL,
  `actor_key` text NOT NULL,
  `reason` text NOT NULL
);
CREATE INDEX `settlementline_statement` ON `settlement_lines` (`merchant_id`, `currency`, `at`, `id`, `voucher_id`, `redemptions`, `face_minor`, `paid_minor`, `bill_minor`);
CREATE INDEX `settlementline_order_id` ON `settlement_lines` (`order_id`);

-- Past redemptions get their voucher's present merchant, and their lines. A redemption is counted in the currency of
-- its face value, and a price in another currency has a line of its own.
UPDATE orders SET redeemed_merchant_id = (SELECT v.merchant_id FROM vouchers AS v WHERE v.id = orders.voucher_id)
WHERE status = 'REDEEMED';
INSERT INTO settlement_lines
  (at, kind, merchant_id, order_id, voucher_id, currency, redemptions, face_minor, paid_minor, bill_minor, actor, actor_key, reason)
SELECT redeemed_at, 'REDEEMED', coalesce(redeemed_merchant_id, 0), id, voucher_id, coalesce(face_currency, currency), 1,
  coalesce(face_minor, 0), CASE WHEN face_currency <> currency THEN 0 ELSE price_minor END, 0, coalesce(redeemed_by, ''), '', ''
FROM orders WHERE status = 'REDEEMED' ORDER BY redeemed_at, id;
INSERT INTO settlement_lines
  (at, kind, merchant_id, order_id, voucher_id, currency, redemptions, face_minor, paid_minor, bill_minor, actor, actor_key, reason)
SELECT redeemed_at, 'REDEEMED', coalesce(redeemed_merchant_id, 0), id, voucher_id, currency, 0,
  0, price_minor, 0, coalesce(redeemed_by, ''), '', ''
FROM orders WHERE status = 'REDEEMED' AND face_currency <> currency AND price_minor <> 0 ORDER BY redeemed_at, id;
