PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE plugin_state_entries (plugin_id TEXT NOT NULL, namespace TEXT NOT NULL, entry_key TEXT NOT NULL, value_json TEXT NOT NULL, created_at INTEGER NOT NULL, expires_at INTEGER, PRIMARY KEY (plugin_id, namespace, entry_key));
INSERT INTO plugin_state_entries VALUES('workboard','workboard.cards','sound','{"version":1,"card":{"id":"sound","title":"Перевірити звіт","status":"ready","priority":"normal","labels":["ops"],"position":1000,"createdAt":1780000000000,"updatedAt":1780000000000,"metadata":{"automation":{"workspace":{"kind":"dir","path":"/srv/example/sound"}}}}}',1780000000000,NULL);
INSERT INTO plugin_state_entries VALUES('workboard','workboard.cards','mended','{"version":1,"card":{"id":"mended","status":"ready","priority":"normal","labels":["ops"],"position":1000,"createdAt":1780000000000,"updatedAt":1780000000000,"metadata":{"automation":{"workspace":{"kind":"dir","path":"/srv/example/mended"}}}}}',1780000000000,NULL);
INSERT INTO plugin_state_entries VALUES('workboard','workboard.cards','untitled','{"version":1,"card":{"id":"untitled","status":"ready","priority":"normal","labels":["ops"],"position":1000,"createdAt":1780000000000,"updatedAt":1780000000000,"metadata":{"automation":{"workspace":{"kind":"dir","path":"/srv/example/untitled"}}}}}',1780000000000,NULL);
COMMIT;
