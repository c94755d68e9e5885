PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2026-12-26 10:06:14');
INSERT INTO goose_db_version VALUES(2,1,1,'2026-12-26 10:06:14');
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
INSERT INTO api_keys VALUES(1,'owner','dbk_7PSQIR','d950a211e8dd4ced66a97220547d6df1f4508fb80bff6cf3744ffbb03437785c','OWNER',1798279574877197,NULL,NULL);
INSERT INTO api_keys VALUES(2,'lost','dbk_75I2QL','437ec96c9bd2b982fa33afd444ffdc1cf71f8fb6b9f8533954ece85ba0780fe1','MANAGER',1798279575150266,1798279575161223,NULL);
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
INSERT INTO accounts VALUES(1,'Zoë','owner@example.com','$argon2id$v=19$m=19456,t=2,p=1$rbEMzevfr1xcNDZN1unwEw$720XQjJT8MQ0R86ODoOcjXul1dqQPkU53CuprZPpajg','OWNER',0,2,1798279575187323,NULL);
INSERT INTO accounts VALUES(2,'Zoë','later@example.com',NULL,'OWNER',0,1,1798279575672341,NULL);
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
INSERT INTO audit_entries VALUES(1,1798279574877197,'command line','system',0,'key.created','key',1,'owner',X'5b7b226669656c64223a22726f6c65222c226f6c64223a6e756c6c2c226e6577223a224f574e4552227d5d');
INSERT INTO audit_entries VALUES(2,1798279575150266,'owner','key',1,'key.created','key',2,'lost',X'5b7b226669656c64223a22726f6c65222c226f6c64223a6e756c6c2c226e6577223a224d414e41474552227d5d');
INSERT INTO audit_entries VALUES(3,1798279575161223,'owner','key',1,'key.revoked','key',2,'lost',X'5b7b226669656c64223a227265766f6b65644174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32365431303a30363a31352e3136313232335a227d5d');
INSERT INTO audit_entries VALUES(4,1798279575187597,'owner','key',1,'staff.invited','staff',1,'Zoë',X'5b7b226669656c64223a22656d61696c222c226f6c64223a6e756c6c2c226e6577223a226f776e6572406578616d706c652e636f6d227d2c7b226669656c64223a22726f6c65222c226f6c64223a6e756c6c2c226e6577223a224f574e4552227d5d');
INSERT INTO audit_entries VALUES(5,1798279575642394,'Zoë','staff',1,'staff.password_set','staff',1,'Zoë',X'5b5d');
INSERT INTO audit_entries VALUES(6,1798279575673175,'owner','key',1,'staff.invited','staff',2,'Zoë',X'5b7b226669656c64223a22656d61696c222c226f6c64223a6e756c6c2c226e6577223a226c61746572406578616d706c652e636f6d227d2c7b226669656c64223a22726f6c65222c226f6c64223a6e756c6c2c226e6577223a224f574e4552227d5d');
INSERT INTO audit_entries VALUES(7,1798279575697454,'owner','key',1,'webhook.created','webhook',1,'http://receiver.invalid',X'5b7b226669656c64223a2275726c222c226f6c64223a6e756c6c2c226e6577223a22687474703a2f2f3132372e302e302e313a3433363631227d2c7b226669656c64223a226576656e7473222c226f6c64223a6e756c6c2c226e6577223a226f726465722e637265617465642c206f726465722e636f6e6669726d65642c206f726465722e63616e63656c6c65642c206f726465722e657870697265642c206f726465722e726566756e6465642c206f726465722e72656465656d65642c206f726465722e726566756e645f6475652c20766f75636865722e736f6c645f6f7574227d5d');
INSERT INTO audit_entries VALUES(8,1798279575702732,'owner','key',1,'voucher.created','voucher',1,'Coffee',X'5b7b226669656c64223a227469746c65222c226f6c64223a6e756c6c2c226e6577223a22436f66666565227d2c7b226669656c64223a2263616d706169676e4964222c226f6c64223a6e756c6c2c226e6577223a2231227d2c7b226669656c64223a227072696365222c226f6c64223a6e756c6c2c226e6577223a22382e323020555344227d2c7b226669656c64223a2273746f636b222c226f6c64223a6e756c6c2c226e6577223a2231227d2c7b226669656c64223a2270657242757965724c696d6974222c226f6c64223a6e756c6c2c226e6577223a2231227d2c7b226669656c64223a22686f6c645365636f6e6473222c226f6c64223a6e756c6c2c226e6577223a2232227d2c7b226669656c64223a22636f6465536f75726365222c226f6c64223a6e756c6c2c226e6577223a2247454e455241544544227d5d');
INSERT INTO audit_entries VALUES(9,1798279575702732,'owner','key',1,'campaign.created','campaign',1,'Opening day',X'5b7b226669656c64223a226e616d65222c226f6c64223a6e756c6c2c226e6577223a224f70656e696e6720646179227d2c7b226669656c64223a227374617274734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32365430393a30363a31352e3730313231375a227d2c7b226669656c64223a22656e64734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32375431303a30363a31352e3730313231375a227d2c7b226669656c64223a2274696d655a6f6e65222c226f6c64223a6e756c6c2c226e6577223a22555443227d2c7b226669656c64223a22616c6c6f636174696f6e222c226f6c64223a6e756c6c2c226e6577223a2246495253545f434f4d45227d2c7b226669656c64223a2277616974696e674c697374222c226f6c64223a6e756c6c2c226e6577223a2266616c7365227d2c7b226669656c64223a22696e76697465644f6e6c79222c226f6c64223a6e756c6c2c226e6577223a2266616c7365227d5d');
INSERT INTO audit_entries VALUES(10,1798279575713527,'owner','key',1,'campaign.published','campaign',1,'Opening day',X'5b7b226669656c64223a22737461747573222c226f6c64223a224452414654222c226e6577223a224c495645227d5d');
INSERT INTO audit_entries VALUES(11,1798279577950692,'owner','key',1,'merchant.created','merchant',1,'Café 咖啡',X'5b7b226669656c64223a226e616d65222c226f6c64223a6e756c6c2c226e6577223a22436166c3a920e59296e595a1227d5d');
INSERT INTO audit_entries VALUES(12,1798279577955041,'owner','key',1,'voucher.created','voucher',2,'Coffee',X'5b7b226669656c64223a227469746c65222c226f6c64223a6e756c6c2c226e6577223a22436f66666565227d2c7b226669656c64223a2263616d706169676e4964222c226f6c64223a6e756c6c2c226e6577223a2232227d2c7b226669656c64223a226d65726368616e74222c226f6c64223a6e756c6c2c226e6577223a22436166c3a920e59296e595a1227d2c7b226669656c64223a227072696365222c226f6c64223a6e756c6c2c226e6577223a22382e323020555344227d2c7b226669656c64223a226661636556616c7565222c226f6c64223a6e756c6c2c226e6577223a22312e323530204b5744227d2c7b226669656c64223a2273746f636b222c226f6c64223a6e756c6c2c226e6577223a2232227d2c7b226669656c64223a2270657242757965724c696d6974222c226f6c64223a6e756c6c2c226e6577223a2231227d2c7b226669656c64223a22686f6c645365636f6e6473222c226f6c64223a6e756c6c2c226e6577223a22393030227d2c7b226669656c64223a2276616c6964556e74696c222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32395431303a30363a31372e3935343139365a227d2c7b226669656c64223a22636f6465536f75726365222c226f6c64223a6e756c6c2c226e6577223a2247454e455241544544227d5d');
INSERT INTO audit_entries VALUES(13,1798279577955041,'owner','key',1,'campaign.created','campaign',2,'O''Brien''s "big" day 🎟',X'5b7b226669656c64223a226e616d65222c226f6c64223a6e756c6c2c226e6577223a224f27427269656e2773205c226269675c222064617920f09f8e9f227d2c7b226669656c64223a2265787465726e616c4964222c226f6c64223a6e756c6c2c226e6577223a2270616964227d2c7b226669656c64223a227374617274734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32365430393a30363a31372e3935343230325a227d2c7b226669656c64223a22656e64734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32375431303a30363a31372e3935343230325a227d2c7b226669656c64223a2274696d655a6f6e65222c226f6c64223a6e756c6c2c226e6577223a224575726f70652f4265726c696e227d2c7b226669656c64223a22616c6c6f636174696f6e222c226f6c64223a6e756c6c2c226e6577223a2246495253545f434f4d45227d2c7b226669656c64223a2277616974696e674c697374222c226f6c64223a6e756c6c2c226e6577223a2274727565227d2c7b226669656c64223a22696e76697465644f6e6c79222c226f6c64223a6e756c6c2c226e6577223a2266616c7365227d5d');
INSERT INTO audit_entries VALUES(14,1798279577972571,'owner','key',1,'campaign.published','campaign',2,'O''Brien''s "big" day 🎟',X'5b7b226669656c64223a22737461747573222c226f6c64223a224452414654222c226e6577223a224c495645227d5d');
INSERT INTO audit_entries VALUES(15,1798279577990034,'owner','key',1,'voucher.stock_adjusted','voucher',2,'Coffee',X'5b7b226669656c64223a2273746f636b222c226f6c64223a2232222c226e6577223a2233227d2c7b226669656c64223a2272656d61696e696e67222c226f6c64223a2232222c226e6577223a2233227d5d');
INSERT INTO audit_entries VALUES(16,1798279578031030,'owner','key',1,'order.cancelled','order',133375815625736194,'Coffee',X'5b7b226669656c64223a22737461747573222c226f6c64223a22434f4e4649524d4544222c226e6577223a2243414e43454c4c4544227d5d');
INSERT INTO audit_entries VALUES(17,1798279578050443,'owner','key',1,'order.refunded','order',133375815625736194,'Coffee',X'5b7b226669656c64223a227061796d656e742e737461747573222c226f6c64223a22524546554e445f445545222c226e6577223a22524546554e444544227d2c7b226669656c64223a227061796d656e742e616d6f756e74222c226f6c64223a6e756c6c2c226e6577223a22382e323020555344227d5d');
INSERT INTO audit_entries VALUES(18,1798279578122742,'owner','key',1,'order.redeemed','order',133375819920703491,'Coffee',X'5b7b226669656c64223a22737461747573222c226f6c64223a22434f4e4649524d4544222c226e6577223a2252454445454d4544227d5d');
INSERT INTO audit_entries VALUES(19,1798279578167502,'owner','key',1,'voucher.created','voucher',3,'Coffee',X'5b7b226669656c64223a227469746c65222c226f6c64223a6e756c6c2c226e6577223a22436f66666565227d2c7b226669656c64223a2263616d706169676e4964222c226f6c64223a6e756c6c2c226e6577223a2233227d2c7b226669656c64223a227072696365222c226f6c64223a6e756c6c2c226e6577223a22302e303020555344227d2c7b226669656c64223a2273746f636b222c226f6c64223a6e756c6c2c226e6577223a2230227d2c7b226669656c64223a2270657242757965724c696d6974222c226f6c64223a6e756c6c2c226e6577223a2231227d2c7b226669656c64223a22686f6c645365636f6e6473222c226f6c64223a6e756c6c2c226e6577223a22393030227d2c7b226669656c64223a22636f6465536f75726365222c226f6c64223a6e756c6c2c226e6577223a22494d504f52544544227d5d');
INSERT INTO audit_entries VALUES(20,1798279578167502,'owner','key',1,'campaign.created','campaign',3,'Opening day',X'5b7b226669656c64223a226e616d65222c226f6c64223a6e756c6c2c226e6577223a224f70656e696e6720646179227d2c7b226669656c64223a227374617274734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32365430393a30363a31382e3136353738325a227d2c7b226669656c64223a22656e64734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32375431303a30363a31382e3136353738325a227d2c7b226669656c64223a2274696d655a6f6e65222c226f6c64223a6e756c6c2c226e6577223a22555443227d2c7b226669656c64223a22616c6c6f636174696f6e222c226f6c64223a6e756c6c2c226e6577223a2246495253545f434f4d45227d2c7b226669656c64223a2277616974696e674c697374222c226f6c64223a6e756c6c2c226e6577223a2266616c7365227d2c7b226669656c64223a22696e76697465644f6e6c79222c226f6c64223a6e756c6c2c226e6577223a2274727565227d5d');
INSERT INTO audit_entries VALUES(21,1798279578212278,'owner','key',1,'voucher.codes_imported','voucher',3,'Coffee',X'5b7b226669656c64223a2273746f636b222c226f6c64223a2230222c226e6577223a2232227d2c7b226669656c64223a226164646564222c226f6c64223a6e756c6c2c226e6577223a2232227d2c7b226669656c64223a226475706c696361746573222c226f6c64223a6e756c6c2c226e6577223a2230227d5d');
INSERT INTO audit_entries VALUES(22,1798279578219035,'owner','key',1,'campaign.buyers_invited','campaign',3,'Opening day',X'5b7b226669656c64223a226164646564222c226f6c64223a6e756c6c2c226e6577223a2232227d5d');
INSERT INTO audit_entries VALUES(23,1798279578223171,'owner','key',1,'campaign.published','campaign',3,'Opening day',X'5b7b226669656c64223a22737461747573222c226f6c64223a224452414654222c226e6577223a224c495645227d5d');
INSERT INTO audit_entries VALUES(24,1798279578263763,'owner','key',1,'export.downloaded','export',NULL,'invited.csv',X'5b7b226669656c64223a2263616d706169676e4964222c226f6c64223a6e756c6c2c226e6577223a2233227d2c7b226669656c64223a22726f7773222c226f6c64223a6e756c6c2c226e6577223a2232227d5d');
INSERT INTO audit_entries VALUES(25,1798279578280611,'owner','key',1,'voucher.created','voucher',4,'Coffee',X'5b7b226669656c64223a227469746c65222c226f6c64223a6e756c6c2c226e6577223a22436f66666565227d2c7b226669656c64223a2263616d706169676e4964222c226f6c64223a6e756c6c2c226e6577223a2234227d2c7b226669656c64223a227072696365222c226f6c64223a6e756c6c2c226e6577223a22302e303020555344227d2c7b226669656c64223a2273746f636b222c226f6c64223a6e756c6c2c226e6577223a2231227d2c7b226669656c64223a2270657242757965724c696d6974222c226f6c64223a6e756c6c2c226e6577223a2231227d2c7b226669656c64223a22686f6c645365636f6e6473222c226f6c64223a6e756c6c2c226e6577223a22393030227d2c7b226669656c64223a22636f6465536f75726365222c226f6c64223a6e756c6c2c226e6577223a2247454e455241544544227d5d');
INSERT INTO audit_entries VALUES(26,1798279578280611,'owner','key',1,'campaign.created','campaign',4,'Opening day',X'5b7b226669656c64223a226e616d65222c226f6c64223a6e756c6c2c226e6577223a224f70656e696e6720646179227d2c7b226669656c64223a227374617274734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32365430393a30363a31382e3237383530385a227d2c7b226669656c64223a22656e64734174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32375431303a30363a31382e3237383530385a227d2c7b226669656c64223a2274696d655a6f6e65222c226f6c64223a6e756c6c2c226e6577223a22555443227d2c7b226669656c64223a22616c6c6f636174696f6e222c226f6c64223a6e756c6c2c226e6577223a2244524157227d2c7b226669656c64223a22647261774174222c226f6c64223a6e756c6c2c226e6577223a22323032362d31322d32365431313a30363a31382e3237383530325a227d2c7b226669656c64223a2277616974696e674c697374222c226f6c64223a6e756c6c2c226e6577223a2266616c7365227d2c7b226669656c64223a22696e76697465644f6e6c79222c226f6c64223a6e756c6c2c226e6577223a2266616c7365227d5d');
INSERT INTO audit_entries VALUES(27,1798279578297115,'owner','key',1,'campaign.published','campaign',4,'Opening day',X'5b7b226669656c64223a22737461747573222c226f6c64223a224452414654222c226e6577223a224c495645227d2c7b226669656c64223a2264726177436f6d6d69746d656e74222c226f6c64223a6e756c6c2c226e6577223a2237396539353538646237393062643934363236643037323839646263303831353638313235396430333236373362306638333933356566333832663539343065227d5d');
INSERT INTO audit_entries VALUES(28,1798279578473633,'owner','key',1,'export.downloaded','export',NULL,'orders.csv',X'5b7b226669656c64223a22726f7773222c226f6c64223a6e756c6c2c226e6577223a2236227d5d');
INSERT INTO audit_entries VALUES(29,1798279578545415,'owner','key',1,'export.downloaded','export',NULL,'orders.xlsx',X'5b7b226669656c64223a22726f7773222c226f6c64223a6e756c6c2c226e6577223a2236227d5d');
INSERT INTO audit_entries VALUES(30,1798279578746970,'owner','key',1,'export.downloaded','export',NULL,'invited.csv',X'5b7b226669656c64223a2263616d706169676e4964222c226f6c64223a6e756c6c2c226e6577223a2233227d2c7b226669656c64223a22726f7773222c226f6c64223a6e756c6c2c226e6577223a2232227d5d');
INSERT INTO audit_entries VALUES(31,1798279578924850,'owner','key',1,'export.downloaded','export',NULL,'invited.xlsx',X'5b7b226669656c64223a2263616d706169676e4964222c226f6c64223a6e756c6c2c226e6577223a2233227d2c7b226669656c64223a22726f7773222c226f6c64223a6e756c6c2c226e6577223a2232227d5d');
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
INSERT INTO campaigns VALUES(1,'PUBLISHED',1798275975701217,1798365975701217,'FIRST_COME',NULL,X'627cae5bb8dd77e25881bd9e038a4188294550d574549d2bf21a904ef367dcc4',0,0,NULL,'Opening day','opening day','','UTC',NULL,2,1798279575702732);
INSERT INTO campaigns VALUES(2,'PUBLISHED',1798275977954202,1798365977954202,'FIRST_COME',NULL,X'ba73e4033074c353ad4eca382b606dfc06d00bd41d72b6e8f5efe422f1d40d55',1,0,'paid','O''Brien''s "big" day 🎟','o''brien''s "big" day 🎟','','Europe/Berlin',NULL,2,1798279577955041);
INSERT INTO campaigns VALUES(3,'PUBLISHED',1798275978165782,1798365978165782,'FIRST_COME',NULL,X'c2a388675b1025631b4d671d4fda1bdb605c45a7026793a882b2bfb3d7d4786a',0,1,NULL,'Opening day','opening day','','UTC',NULL,2,1798279578167502);
INSERT INTO campaigns VALUES(4,'PUBLISHED',1798275978278508,1798365978278508,'DRAW',1798283178278502,X'203165bd0a88fde09e2d5b6d44e455c63ecb654f2cfed5cd990854e116b521d9',0,0,NULL,'Opening day','opening day','','UTC',NULL,2,1798279578280611);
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
INSERT INTO deliveries VALUES(1,1,'msg_7W3W3SHD4HHAAI3TCPAYMOC5AW','order.created','{"type":"order.created","timestamp":"2026-12-26T10:06:15.732643Z","data":{"id":"133375807035801601","voucher":{"id":"1","title":"Coffee","campaign":{"id":"1"},"merchant":null},"buyerId":"slow","status":"PENDING","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":null,"validFrom":null,"validUntil":null,"code":null,"createdAt":"2026-12-26T10:06:15.732643Z","expiresAt":"2026-12-26T10:06:17.732643Z","confirmedAt":null,"redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":1}}','PENDING',2,1798279575732643,1798279578320731,1798279588598463,503,'down');
INSERT INTO deliveries VALUES(2,1,'msg_2HOMIE3ZO34GSDJLUY2X5ZJP2K','voucher.sold_out','{"type":"voucher.sold_out","timestamp":"2026-12-26T10:06:15.732643Z","data":{"id":"1","title":"Coffee","campaign":{"id":"1"},"merchant":null,"description":"","price":{"amount":"8.20","currency":"USD"},"faceValue":null,"status":"SOLD_OUT","startsAt":"2026-12-26T09:06:15.701217Z","endsAt":"2026-12-27T10:06:15.701217Z","stock":1,"remaining":0,"perBuyerLimit":1,"holdSeconds":2,"validFrom":null,"validUntil":null,"codeSource":"GENERATED","version":1}}','PENDING',2,1798279575732643,1798279578320755,1798279589303480,503,'down');
INSERT INTO deliveries VALUES(3,1,'msg_5KVVWITSGYPVDTBBUEFHB7GSAU','order.expired','{"type":"order.expired","timestamp":"2026-12-26T10:06:17.911186Z","data":{"id":"133375807035801601","voucher":{"id":"1","title":"Coffee","campaign":{"id":"1"},"merchant":null},"buyerId":"slow","status":"EXPIRED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":null,"validFrom":null,"validUntil":null,"code":null,"createdAt":"2026-12-26T10:06:15.732643Z","expiresAt":"2026-12-26T10:06:17.911186Z","confirmedAt":null,"redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":2}}','PENDING',1,1798279577911186,1798279578217487,1798279580302356,503,'down');
INSERT INTO deliveries VALUES(4,1,'msg_5UXUGB2DDRUXEEI2SVN4NSI6KY','order.created','{"type":"order.created","timestamp":"2026-12-26T10:06:18.000162Z","data":{"id":"133375815625736194","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"refunded","status":"PENDING","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":null,"createdAt":"2026-12-26T10:06:18.000162Z","expiresAt":"2026-12-26T10:21:18.000162Z","confirmedAt":null,"redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":1}}','PENDING',1,1798279578000162,1798279578217456,1798279580234195,503,'down');
INSERT INTO deliveries VALUES(5,1,'msg_BNVSD3F6PGIFKXBMGR26SDKSLW','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-26T10:06:18.011922Z","data":{"id":"133375815625736194","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"refunded","status":"CONFIRMED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":"DTVM-QYWC-0HWX","createdAt":"2026-12-26T10:06:18.000162Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.011922Z","redeemedAt":null,"redeemedBy":null,"payments":[{"reference":"ch_133375815625736194","amount":{"amount":"8.20","currency":"USD"},"status":"ACCEPTED","reportedAt":"2026-12-26T10:06:18.011922Z"}],"refundDue":false,"version":2}}','PENDING',1,1798279578011922,1798279578216801,1798279580319188,503,'down');
INSERT INTO deliveries VALUES(6,1,'msg_YZ7H5QYAXNHGWAFEK7ZH5HGDRJ','order.cancelled','{"type":"order.cancelled","timestamp":"2026-12-26T10:06:18.03103Z","data":{"id":"133375815625736194","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"refunded","status":"CANCELLED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":null,"createdAt":"2026-12-26T10:06:18.000162Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.011922Z","redeemedAt":null,"redeemedBy":null,"payments":[{"reference":"ch_133375815625736194","amount":{"amount":"8.20","currency":"USD"},"status":"REFUND_DUE","reportedAt":"2026-12-26T10:06:18.011922Z"}],"refundDue":true,"version":3}}','PENDING',1,1798279578031030,1798279578217473,1798279580411430,503,'down');
INSERT INTO deliveries VALUES(7,1,'msg_HUDV3BJASZI5OSTFEYUL2RMILS','order.refund_due','{"type":"order.refund_due","timestamp":"2026-12-26T10:06:18.03103Z","data":{"id":"133375815625736194","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"refunded","status":"CANCELLED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":null,"createdAt":"2026-12-26T10:06:18.000162Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.011922Z","redeemedAt":null,"redeemedBy":null,"payments":[{"reference":"ch_133375815625736194","amount":{"amount":"8.20","currency":"USD"},"status":"REFUND_DUE","reportedAt":"2026-12-26T10:06:18.011922Z"}],"refundDue":true,"version":3}}','PENDING',1,1798279578031030,1798279578210358,1798279580338394,503,'down');
INSERT INTO deliveries VALUES(8,1,'msg_OOF4CUTJUZF6TMNTU5SEURUIVK','order.refunded','{"type":"order.refunded","timestamp":"2026-12-26T10:06:18.050443Z","data":{"id":"133375815625736194","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"refunded","status":"CANCELLED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":null,"createdAt":"2026-12-26T10:06:18.000162Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.011922Z","redeemedAt":null,"redeemedBy":null,"payments":[{"reference":"ch_133375815625736194","amount":{"amount":"8.20","currency":"USD"},"status":"REFUNDED","reportedAt":"2026-12-26T10:06:18.011922Z"}],"refundDue":false,"version":4}}','PENDING',1,1798279578050443,1798279578217371,1798279580274199,503,'down');
INSERT INTO deliveries VALUES(9,1,'msg_X2EGDUR55TMYF72GA3XEESOB3D','order.created','{"type":"order.created","timestamp":"2026-12-26T10:06:18.058455Z","data":{"id":"133375819920703491","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"redeemer","status":"PENDING","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":null,"createdAt":"2026-12-26T10:06:18.058455Z","expiresAt":"2026-12-26T10:21:18.058455Z","confirmedAt":null,"redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":1}}','PENDING',1,1798279578058455,1798279578217441,1798279580327457,503,'down');
INSERT INTO deliveries VALUES(10,1,'msg_7OJL56CLCRHJVGRGR72Q5S4544','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-26T10:06:18.070314Z","data":{"id":"133375819920703491","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"redeemer","status":"CONFIRMED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":"826E-C5MK-X1VW","createdAt":"2026-12-26T10:06:18.058455Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.070314Z","redeemedAt":null,"redeemedBy":null,"payments":[{"reference":"ch_133375819920703491","amount":{"amount":"8.20","currency":"USD"},"status":"ACCEPTED","reportedAt":"2026-12-26T10:06:18.070314Z"}],"refundDue":false,"version":2}}','PENDING',1,1798279578070314,1798279578217424,1798279580236909,503,'down');
INSERT INTO deliveries VALUES(11,1,'msg_BE4AMGHZG5OKFZGM45LP26MEFL','order.created','{"type":"order.created","timestamp":"2026-12-26T10:06:18.089838Z","data":{"id":"133375819920703492","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"keeper","status":"PENDING","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":null,"createdAt":"2026-12-26T10:06:18.089838Z","expiresAt":"2026-12-26T10:21:18.089838Z","confirmedAt":null,"redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":1}}','PENDING',1,1798279578089838,1798279578217403,1798279580352507,503,'down');
INSERT INTO deliveries VALUES(12,1,'msg_55F32GZVFL5PUVCXMTGP3YOI25','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-26T10:06:18.096752Z","data":{"id":"133375819920703492","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"keeper","status":"CONFIRMED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":"DC06-X52J-3GZ2","createdAt":"2026-12-26T10:06:18.089838Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.096752Z","redeemedAt":null,"redeemedBy":null,"payments":[{"reference":"ch_133375819920703492","amount":{"amount":"8.20","currency":"USD"},"status":"ACCEPTED","reportedAt":"2026-12-26T10:06:18.096752Z"}],"refundDue":false,"version":2}}','PENDING',1,1798279578096752,1798279578217523,1798279580279336,503,'down');
INSERT INTO deliveries VALUES(13,1,'msg_ZUD236EU6TXYXNEQHWBOG7IPSC','order.redeemed','{"type":"order.redeemed","timestamp":"2026-12-26T10:06:18.122742Z","data":{"id":"133375819920703491","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"redeemer","status":"REDEEMED","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":"826E-C5MK-X1VW","createdAt":"2026-12-26T10:06:18.058455Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.070314Z","redeemedAt":"2026-12-26T10:06:18.122742Z","redeemedBy":"owner","payments":[{"reference":"ch_133375819920703491","amount":{"amount":"8.20","currency":"USD"},"status":"ACCEPTED","reportedAt":"2026-12-26T10:06:18.070314Z"}],"refundDue":false,"version":3}}','PENDING',1,1798279578122742,1798279578217330,1798279580222160,503,'down');
INSERT INTO deliveries VALUES(14,1,'msg_SLUJ3C4LJI5ZXLP3ZLSHH4NJQD','order.created','{"type":"order.created","timestamp":"2026-12-26T10:06:18.134673Z","data":{"id":"133375819920703493","voucher":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"}},"buyerId":"holder","status":"PENDING","source":"PURCHASE","title":"Coffee","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","code":null,"createdAt":"2026-12-26T10:06:18.134673Z","expiresAt":"2026-12-26T10:21:18.134673Z","confirmedAt":null,"redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":1}}','PENDING',1,1798279578134673,1798279578216863,1798279580248095,503,'down');
INSERT INTO deliveries VALUES(15,1,'msg_BZPWDSLPURRP6YDSG2M7PMVH3F','voucher.sold_out','{"type":"voucher.sold_out","timestamp":"2026-12-26T10:06:18.134673Z","data":{"id":"2","title":"Coffee","campaign":{"id":"2"},"merchant":{"id":"1"},"description":"","price":{"amount":"8.20","currency":"USD"},"faceValue":{"amount":"1.250","currency":"KWD"},"status":"SOLD_OUT","startsAt":"2026-12-26T09:06:17.954202Z","endsAt":"2026-12-27T10:06:17.954202Z","stock":3,"remaining":0,"perBuyerLimit":1,"holdSeconds":900,"validFrom":null,"validUntil":"2026-12-29T10:06:17.954196Z","codeSource":"GENERATED","version":1}}','PENDING',1,1798279578134673,1798279578210691,1798279580214163,503,'down');
INSERT INTO deliveries VALUES(16,1,'msg_5HAPSJWHO5KWNMGUG4JXZWVFZU','order.created','{"type":"order.created","timestamp":"2026-12-26T10:06:18.236209Z","data":{"id":"133375819920703495","voucher":{"id":"3","title":"Coffee","campaign":{"id":"3"},"merchant":null},"buyerId":"other","status":"CONFIRMED","source":"PURCHASE","title":"Coffee","price":{"amount":"0.00","currency":"USD"},"faceValue":null,"validFrom":null,"validUntil":null,"code":"POOL-001","createdAt":"2026-12-26T10:06:18.236209Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.236209Z","redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":1}}','PENDING',1,1798279578236209,1798279578320773,1798279580379467,503,'down');
INSERT INTO deliveries VALUES(17,1,'msg_DYCFARJRGHPW2G2E344RILOG2D','order.confirmed','{"type":"order.confirmed","timestamp":"2026-12-26T10:06:18.236209Z","data":{"id":"133375819920703495","voucher":{"id":"3","title":"Coffee","campaign":{"id":"3"},"merchant":null},"buyerId":"other","status":"CONFIRMED","source":"PURCHASE","title":"Coffee","price":{"amount":"0.00","currency":"USD"},"faceValue":null,"validFrom":null,"validUntil":null,"code":"POOL-001","createdAt":"2026-12-26T10:06:18.236209Z","expiresAt":null,"confirmedAt":"2026-12-26T10:06:18.236209Z","redeemedAt":null,"redeemedBy":null,"payments":[],"refundDue":false,"version":1}}','PENDING',1,1798279578236209,1798279578321496,1798279580506421,503,'down');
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
INSERT INTO entries VALUES(133375819920703494,2,'waiter',1,'WAITING',NULL,1,NULL,1798279578151184,NULL);
INSERT INTO entries VALUES(133375819920703496,4,'entrant',1,'WAITING',X'27f32a4fb0ca0914ebc8ea39f9e5d556412ea9b7c99cfa85e0fd10d64cc3debd',NULL,NULL,1798279578302781,NULL);
CREATE TABLE `invites` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `upload_id` integer NOT NULL,
  `campaign_id` integer NOT NULL,
  `buyer_id` text NOT NULL
);
INSERT INTO invites VALUES(1,2,3,'guest');
INSERT INTO invites VALUES(2,2,3,'other');
CREATE TABLE `links` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `hash` text NOT NULL,
  `account_id` integer NULL,
  `expires_at` datetime NOT NULL
);
INSERT INTO links VALUES(1,'2a81fef67d5c67cfa2cfe8575263a333472458a90928af76c07d4966d2507118',NULL,1798283175101817);
INSERT INTO links VALUES(3,'de283c369b675352f0df968c8f1cbd9fa2d9d007b14bc4dfe17551b126207d81',2,1798884375673767);
CREATE TABLE `merchants` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL
);
INSERT INTO merchants VALUES(1,'Café 咖啡');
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
INSERT INTO orders VALUES(133375807035801601,1,'slow','key',NULL,'EXPIRED','PURCHASE','Coffee',820,'USD',NULL,NULL,NULL,NULL,NULL,NULL,1798279575732643,NULL,1798279577911186,NULL,NULL,NULL,NULL,NULL,NULL,0,2);
INSERT INTO orders VALUES(133375815625736194,2,'refunded','key',NULL,'CANCELLED','PURCHASE','Coffee',820,'USD',1250,'KWD',NULL,1798538777954196,'DTVMQYWC0HWX',NULL,1798279578000162,NULL,NULL,1798279578011922,1798279578031030,'owner',NULL,NULL,NULL,0,4);
INSERT INTO orders VALUES(133375819920703491,2,'redeemer','key',1,'REDEEMED','PURCHASE','Coffee',820,'USD',1250,'KWD',NULL,1798538777954196,'826EC5MKX1VW',NULL,1798279578058455,NULL,NULL,1798279578070314,NULL,NULL,1798279578122742,'owner',NULL,0,3);
INSERT INTO orders VALUES(133375819920703492,2,'keeper','key',1,'CONFIRMED','PURCHASE','Coffee',820,'USD',1250,'KWD',NULL,1798538777954196,'DC06X52J3GZ2',NULL,1798279578089838,NULL,NULL,1798279578096752,NULL,NULL,NULL,NULL,NULL,0,2);
INSERT INTO orders VALUES(133375819920703493,2,'holder','key',1,'PENDING','PURCHASE','Coffee',820,'USD',1250,'KWD',NULL,1798538777954196,NULL,NULL,1798279578134673,1798280478134673,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,1);
INSERT INTO orders VALUES(133375819920703495,3,'other','key',1,'CONFIRMED','PURCHASE','Coffee',0,'USD',NULL,NULL,NULL,NULL,'POOL001','POOL-001',1798279578236209,NULL,NULL,1798279578236209,NULL,NULL,NULL,NULL,NULL,0,1);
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
INSERT INTO payments VALUES(1,133375815625736194,'ch_133375815625736194',820,'USD','REFUNDED','',1798279578011922,'owner',1798279578050443,'owner');
INSERT INTO payments VALUES(2,133375819920703491,'ch_133375819920703491',820,'USD','ACCEPTED','',1798279578070314,'owner',NULL,NULL);
INSERT INTO payments VALUES(3,133375819920703492,'ch_133375819920703492',820,'USD','ACCEPTED','',1798279578096752,'owner',NULL,NULL);
CREATE TABLE `pool_codes` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `upload_id` integer NOT NULL,
  `voucher_id` integer NOT NULL,
  `code_key` text NOT NULL,
  `code_text` text NOT NULL,
  `order_id` integer NULL
);
INSERT INTO pool_codes VALUES(1,1,3,'POOL001','POOL-001',133375819920703495);
INSERT INTO pool_codes VALUES(2,1,3,'POOL002','POOL-002',NULL);
CREATE TABLE `secrets` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `name` text NOT NULL,
  `data` blob NOT NULL
);
INSERT INTO secrets VALUES(1,'jwt',X'4d574545564c4a3556475733324e584b505853584a4a594b5352575156413348424e5652523248555344573248465a4d44344835');
INSERT INTO secrets VALUES(2,'accounts',X'434b564550445846344b3557594153353633564c4d5a4f4545364736425a4c544f564245484d503548334a46484f514649365334');
CREATE TABLE `sessions` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `hash` text NOT NULL,
  `data` blob NOT NULL,
  `expires_at` datetime NOT NULL
);
INSERT INTO sessions VALUES(1,'1bdfc7622ebd38babdea68861120e2b3ff45e2e82cc51b11ebb840a1bff790fa',X'7b226163636f756e74223a312c2265706f6368223a327d',1798884375642747);
CREATE TABLE `stock_adjustments` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `idempotency_key` text NOT NULL,
  `delta` integer NOT NULL,
  `voucher_id` integer NOT NULL,
  CONSTRAINT `stock_adjustments_vouchers_voucher` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers` (`id`) ON DELETE CASCADE
);
INSERT INTO stock_adjustments VALUES(1,'more',1,2);
CREATE TABLE `tallies` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `campaign_id` integer NOT NULL,
  `kind` text NOT NULL,
  `step_seconds` integer NOT NULL,
  `unix_start` integer NOT NULL,
  `total` integer NOT NULL
);
INSERT INTO tallies VALUES(1,1,'orders',1,1798279575,1);
INSERT INTO tallies VALUES(2,1,'orders',60,1798279560,1);
INSERT INTO tallies VALUES(3,1,'orders',3600,1798279200,1);
INSERT INTO tallies VALUES(4,2,'orders',1,1798279578,4);
INSERT INTO tallies VALUES(5,2,'orders',60,1798279560,4);
INSERT INTO tallies VALUES(6,2,'orders',3600,1798279200,4);
INSERT INTO tallies VALUES(7,3,'orders',1,1798279578,1);
INSERT INTO tallies VALUES(8,3,'orders',60,1798279560,1);
INSERT INTO tallies VALUES(9,3,'orders',3600,1798279200,1);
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
INSERT INTO uploads VALUES(1,3,3,'ACTIVE',NULL,2,2,1798279578212183);
INSERT INTO uploads VALUES(2,3,NULL,'ACTIVE',NULL,0,NULL,1798279578218737);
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
INSERT INTO vouchers VALUES(1,'PUBLISHED',1798275975701217,1798365975701217,'FIRST_COME',NULL,X'627cae5bb8dd77e25881bd9e038a4188294550d574549d2bf21a904ef367dcc4',0,0,'Coffee','',820,'USD',NULL,NULL,1,2,NULL,NULL,'GENERATED',1,4,1,1,0,0,0,0,1,'null',1798279575732643,NULL,0,0,0,0,0,1,NULL);
INSERT INTO vouchers VALUES(2,'PUBLISHED',1798275977954202,1798365977954202,'FIRST_COME',NULL,X'ba73e4033074c353ad4eca382b606dfc06d00bd41d72b6e8f5efe422f1d40d55',1,0,'Coffee','',820,'USD',1250,'KWD',1,900,NULL,1798538777954196,'GENERATED',1,13,3,0,1,1,1,1,0,'{"USD":1640}',1798279578134673,1798280478000162,1,1,0,1,0,2,1);
INSERT INTO vouchers VALUES(3,'PUBLISHED',1798275978165782,1798365978165782,'FIRST_COME',NULL,X'c2a388675b1025631b4d671d4fda1bdb605c45a7026793a882b2bfb3d7d4786a',0,1,'Coffee','',0,'USD',NULL,NULL,1,900,NULL,NULL,'IMPORTED',1,4,2,1,0,1,0,0,0,'null',NULL,NULL,0,0,0,0,0,3,NULL);
INSERT INTO vouchers VALUES(4,'PUBLISHED',1798275978278508,1798365978278508,'DRAW',1798283178278502,X'203165bd0a88fde09e2d5b6d44e455c63ecb654f2cfed5cd990854e116b521d9',0,0,'Coffee','',0,'USD',NULL,NULL,1,900,NULL,NULL,'GENERATED',1,3,1,1,0,0,0,0,0,'null',NULL,NULL,1,1,0,0,0,4,NULL);
CREATE TABLE `webhooks` (
  `id` integer NOT NULL PRIMARY KEY AUTOINCREMENT,
  `url` text NOT NULL,
  `events` json NOT NULL,
  `secret` text NOT NULL,
  `previous_secret` text NULL,
  `rotated_at` datetime NULL,
  `created_at` datetime NOT NULL
);
INSERT INTO webhooks VALUES(1,'http://receiver.invalid',X'5b226f726465722e63726561746564222c226f726465722e636f6e6669726d6564222c226f726465722e63616e63656c6c6564222c226f726465722e65787069726564222c226f726465722e726566756e646564222c226f726465722e72656465656d6564222c226f726465722e726566756e645f647565222c22766f75636865722e736f6c645f6f7574225d','whsec_TUqKxGkuXunxwE29hSAlANT4Sv37QFmUsZUgaSFUgHM=',NULL,NULL,1798279575697215);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goose_db_version',2);
INSERT INTO sqlite_sequence VALUES('secrets',2);
INSERT INTO sqlite_sequence VALUES('api_keys',2);
INSERT INTO sqlite_sequence VALUES('audit_entries',31);
INSERT INTO sqlite_sequence VALUES('links',3);
INSERT INTO sqlite_sequence VALUES('accounts',2);
INSERT INTO sqlite_sequence VALUES('sessions',1);
INSERT INTO sqlite_sequence VALUES('webhooks',1);
INSERT INTO sqlite_sequence VALUES('campaigns',4);
INSERT INTO sqlite_sequence VALUES('vouchers',4);
INSERT INTO sqlite_sequence VALUES('deliveries',17);
INSERT INTO sqlite_sequence VALUES('tallies',9);
INSERT INTO sqlite_sequence VALUES('merchants',1);
INSERT INTO sqlite_sequence VALUES('stock_adjustments',1);
INSERT INTO sqlite_sequence VALUES('payments',3);
INSERT INTO sqlite_sequence VALUES('entries',133375819920703496);
INSERT INTO sqlite_sequence VALUES('uploads',2);
INSERT INTO sqlite_sequence VALUES('pool_codes',2);
INSERT INTO sqlite_sequence VALUES('invites',2);
CREATE UNIQUE INDEX `api_keys_hash_key` ON `api_keys` (`hash`);
CREATE UNIQUE INDEX `accounts_email_key` ON `accounts` (`email`);
CREATE INDEX `auditentry_subject_type_id` ON `audit_entries` (`subject_type`, `id`);
CREATE INDEX `auditentry_subject_id_id` ON `audit_entries` (`subject_id`, `id`);
CREATE UNIQUE INDEX `campaigns_external_id_key` ON `campaigns` (`external_id`);
CREATE INDEX `delivery_webhook_id_status_id` ON `deliveries` (`webhook_id`, `status`, `id`);
CREATE INDEX `delivery_webhook_id_next_attempt_at` ON `deliveries` (`webhook_id`, `next_attempt_at`) WHERE next_attempt_at IS NOT NULL;
CREATE UNIQUE INDEX `entry_buyer_id_voucher_id_turn` ON `entries` (`buyer_id`, `voucher_id`, `turn`);
CREATE INDEX `entry_voucher_id_ticket` ON `entries` (`voucher_id`, `ticket`) WHERE ((place IS NULL) AND (ticket IS NOT NULL));
CREATE UNIQUE INDEX `entry_voucher_id_place` ON `entries` (`voucher_id`, `place`) WHERE place IS NOT NULL;
CREATE INDEX `entry_left` ON `entries` (`voucher_id`, `place`) WHERE left_at IS NOT NULL;
CREATE UNIQUE INDEX `invite_campaign_id_buyer_id` ON `invites` (`campaign_id`, `buyer_id`);
CREATE INDEX `invite_upload_id` ON `invites` (`upload_id`);
CREATE UNIQUE INDEX `links_hash_key` ON `links` (`hash`);
CREATE UNIQUE INDEX `merchants_name_key` ON `merchants` (`name`);
CREATE UNIQUE INDEX `order_buyer_id_voucher_id_idempotency_key` ON `orders` (`buyer_id`, `voucher_id`, `idempotency_key`);
CREATE UNIQUE INDEX `order_buyer_id_voucher_id_slot` ON `orders` (`buyer_id`, `voucher_id`, `slot`);
CREATE UNIQUE INDEX `order_code_key` ON `orders` (`code_key`) WHERE code_key IS NOT NULL;
CREATE INDEX `order_voucher_id_held_until` ON `orders` (`voucher_id`, `held_until`) WHERE held_until IS NOT NULL;
CREATE INDEX `order_voucher_id_status_id` ON `orders` (`voucher_id`, `status`, `id`) WHERE version > 0;
CREATE INDEX `order_refund_due` ON `orders` (`id`) WHERE refund_due;
CREATE INDEX `order_redeemed_at` ON `orders` (`redeemed_at`) WHERE redeemed_at IS NOT NULL;
CREATE UNIQUE INDEX `payment_order_id_reference` ON `payments` (`order_id`, `reference`);
CREATE INDEX `payment_reference` ON `payments` (`reference`);
CREATE INDEX `payment_reported_at` ON `payments` (`reported_at`);
CREATE UNIQUE INDEX `pool_codes_code_key_key` ON `pool_codes` (`code_key`);
CREATE INDEX `poolcode_upload_id_id` ON `pool_codes` (`upload_id`, `id`) WHERE order_id IS NULL;
CREATE UNIQUE INDEX `secrets_name_key` ON `secrets` (`name`);
CREATE UNIQUE INDEX `sessions_hash_key` ON `sessions` (`hash`);
CREATE UNIQUE INDEX `stockadjustment_voucher_id_idempotency_key` ON `stock_adjustments` (`voucher_id`, `idempotency_key`);
CREATE UNIQUE INDEX `tally_campaign_id_kind_step_seconds_unix_start` ON `tallies` (`campaign_id`, `kind`, `step_seconds`, `unix_start`);
CREATE INDEX `upload_campaign_id` ON `uploads` (`campaign_id`);
CREATE INDEX `upload_voucher_id` ON `uploads` (`voucher_id`);
CREATE INDEX `voucher_campaign_id` ON `vouchers` (`campaign_id`);
COMMIT;
