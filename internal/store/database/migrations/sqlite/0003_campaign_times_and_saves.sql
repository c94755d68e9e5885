-- +goose Up
ALTER TABLE `campaigns` ADD COLUMN `published_at` datetime NULL;
ALTER TABLE `campaigns` ADD COLUMN `ended_early_at` datetime NULL;
ALTER TABLE `vouchers` ADD COLUMN `published_stock` integer NULL;
CREATE TABLE `campaign_saves` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `idempotency_key` text NOT NULL,
  `request_hash` text NOT NULL,
  `voucher_id` integer NULL,
  `campaign_id` integer NOT NULL,
  CONSTRAINT `campaign_saves_campaigns_campaign` FOREIGN KEY (`campaign_id`) REFERENCES `campaigns` (`id`) ON DELETE CASCADE
);
CREATE UNIQUE INDEX `campaign_saves_idempotency_key_key` ON `campaign_saves` (`idempotency_key`);

-- The audit log knows when campaigns were published and ended.
UPDATE campaigns SET
  published_at = (SELECT min(a.at) FROM audit_entries AS a WHERE a.subject_id = campaigns.id AND a.action = 'campaign.published'),
  ended_early_at = (SELECT min(a.at) FROM audit_entries AS a WHERE a.subject_id = campaigns.id AND a.action = 'campaign.ended');

-- Undoing its adjustments gives the stock that a voucher with generated codes was made with.
UPDATE vouchers
SET published_stock = stock - coalesce((SELECT sum(a.delta) FROM stock_adjustments AS a WHERE a.voucher_id = vouchers.id), 0)
WHERE phase <> 'DRAFT' AND code_source = 'GENERATED';

-- Code keys fold a sharp s to SS. A code whose folded key is taken keeps the one that it has, which still finds it.
CREATE TEMPORARY TABLE folded_keys AS
SELECT min(code_key) AS old_key, replace(replace(code_key, 'ß', 'SS'), 'ẞ', 'SS') AS new_key
FROM pool_codes WHERE code_key LIKE '%ß%' OR code_key LIKE '%ẞ%' GROUP BY 2;
DELETE FROM folded_keys
WHERE EXISTS (SELECT 1 FROM pool_codes WHERE code_key = new_key) OR EXISTS (SELECT 1 FROM orders WHERE code_key = new_key);
UPDATE pool_codes SET code_key = new_key FROM folded_keys WHERE code_key = old_key;
UPDATE orders SET code_key = new_key FROM folded_keys WHERE code_key = old_key;
DROP TABLE folded_keys;
