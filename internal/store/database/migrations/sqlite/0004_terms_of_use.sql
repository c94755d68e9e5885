-- +goose Up
ALTER TABLE `orders` ADD COLUMN `terms` text NULL;
ALTER TABLE `orders` ADD COLUMN `lapses_at` datetime NULL;
ALTER TABLE `orders` ADD COLUMN `redeemed_merchant_id` integer NULL;
ALTER TABLE `orders` ADD COLUMN `bill_minor` integer NULL;
ALTER TABLE `orders` ADD COLUMN `bill_currency` text NULL;
ALTER TABLE `vouchers` ADD COLUMN `merchant_group_id` integer NULL;
ALTER TABLE `vouchers` ADD COLUMN `terms` text NULL;
ALTER TABLE `vouchers` ADD COLUMN `next_lapse` datetime NULL;
ALTER TABLE `vouchers` ADD COLUMN `extended_until` datetime NULL;

-- Orders that have lapsed already are left out, so that no events are sent for them.
UPDATE orders SET lapses_at = valid_until WHERE status = 'CONFIRMED' AND valid_until > CAST(unixepoch('subsec') * 1000000 AS integer);
CREATE INDEX `order_voucher_id_lapses_at` ON `orders` (`voucher_id`, `lapses_at`) WHERE lapses_at IS NOT NULL;
UPDATE vouchers
SET next_lapse = (SELECT min(o.lapses_at) FROM orders AS o WHERE o.voucher_id = vouchers.id AND o.lapses_at IS NOT NULL);
