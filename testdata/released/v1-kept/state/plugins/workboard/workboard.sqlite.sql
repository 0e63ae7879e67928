BEGIN TRANSACTION;
CREATE TABLE remit_kept_v1 (
  number INTEGER PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  kind TEXT NOT NULL,
  entry_id TEXT NOT NULL,
  entry_json TEXT NOT NULL,
  content BLOB,
  kept_at INTEGER NOT NULL
) STRICT;
INSERT INTO "remit_kept_v1" VALUES(1,'702bb60c-9e41-44eb-a7e1-92c315d0a655','comment','71373d58-6651-47de-8199-de73f0004b0a','{"id":"71373d58-6651-47de-8199-de73f0004b0a","body":"The first comment","createdAt":1798846552867}',NULL,1798846554215);
INSERT INTO "remit_kept_v1" VALUES(2,'702bb60c-9e41-44eb-a7e1-92c315d0a655','comment','c74ea413-4060-4541-a6f7-e72d45e4ccee','{"id":"c74ea413-4060-4541-a6f7-e72d45e4ccee","body":"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx","createdAt":1798846552952}',NULL,1798846554215);
INSERT INTO "remit_kept_v1" VALUES(3,'702bb60c-9e41-44eb-a7e1-92c315d0a655','link','2d115c24-bd8e-46e9-b0e0-e90bffcf5daf','{"id":"2d115c24-bd8e-46e9-b0e0-e90bffcf5daf","type":"relates_to","createdAt":1798846552812,"title":"The design","url":"https://example.org/design"}',NULL,1798846554215);
INSERT INTO "remit_kept_v1" VALUES(4,'702bb60c-9e41-44eb-a7e1-92c315d0a655','proof','6a8ce2d0-2caf-4042-86d2-3318249cd9e8','{"id":"6a8ce2d0-2caf-4042-86d2-3318249cd9e8","status":"passed","createdAt":1798846552676,"label":"Unit tests","command":"make test"}',NULL,1798846554215);
INSERT INTO "remit_kept_v1" VALUES(5,'702bb60c-9e41-44eb-a7e1-92c315d0a655','artifact','0f1c313b-d497-4d6f-a850-25ac0dc5a4ee','{"id":"0f1c313b-d497-4d6f-a850-25ac0dc5a4ee","createdAt":1798846552742,"label":"Report","path":"/srv/report.html"}',NULL,1798846554215);
INSERT INTO "remit_kept_v1" VALUES(6,'702bb60c-9e41-44eb-a7e1-92c315d0a655','attachment','d8f76df2-553e-415d-a5ba-8bb365d4a595','{"id":"d8f76df2-553e-415d-a5ba-8bb365d4a595","cardId":"702bb60c-9e41-44eb-a7e1-92c315d0a655","createdAt":1798846552611,"fileName":"only.txt","byteSize":10,"mimeType":"text/plain","note":"The only copy"}',X'6F6E6C7920636F70790A',1798846554215);
CREATE TABLE workboard_attachment_blobs (
  attachment_id TEXT PRIMARY KEY,
  content BLOB NOT NULL
) STRICT;
CREATE TABLE workboard_boards (
  id TEXT PRIMARY KEY,
  name TEXT,
  description TEXT,
  icon TEXT,
  color TEXT,
  automation_job_id TEXT,
  default_workspace_json TEXT,
  orchestration_json TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  archived_at INTEGER
) STRICT;
CREATE TABLE workboard_card_artifacts (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  label TEXT,
  url TEXT,
  path TEXT,
  mime_type TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE TABLE workboard_card_attachments (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  file_name TEXT NOT NULL,
  byte_size INTEGER NOT NULL,
  mime_type TEXT,
  note TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE TABLE workboard_card_attempts (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  status TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  engine TEXT,
  mode TEXT,
  model TEXT,
  session_key TEXT,
  run_id TEXT,
  error TEXT
) STRICT;
CREATE TABLE workboard_card_comments (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  body TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER
) STRICT;
CREATE TABLE workboard_card_diagnostics (
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  kind TEXT NOT NULL,
  severity TEXT NOT NULL,
  title TEXT NOT NULL,
  detail TEXT NOT NULL,
  first_seen_at INTEGER NOT NULL,
  last_seen_at INTEGER NOT NULL,
  count INTEGER NOT NULL,
  actions_json TEXT NOT NULL,
  PRIMARY KEY(card_id, ordinal)
) STRICT;
CREATE TABLE workboard_card_events (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  from_status TEXT,
  to_status TEXT,
  session_key TEXT,
  run_id TEXT
) STRICT;
INSERT INTO "workboard_card_events" VALUES('38f171bd-e84c-4452-a766-b1ec2e87acc1','702bb60c-9e41-44eb-a7e1-92c315d0a655',0,'created',1798846552546,NULL,'todo',NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('a42101d5-a7af-4f6f-a91b-cb421d57ccdf','702bb60c-9e41-44eb-a7e1-92c315d0a655',1,'attachment_added',1798846552611,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('d2e8636f-7558-4958-9836-b2ddcf7ae5c3','702bb60c-9e41-44eb-a7e1-92c315d0a655',2,'proof_added',1798846552676,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('8fe6b339-14b0-4036-9708-ac65d287d7a3','702bb60c-9e41-44eb-a7e1-92c315d0a655',3,'artifact_added',1798846552742,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('4bc55e15-7dfe-486f-80a3-b5cff58d5a83','702bb60c-9e41-44eb-a7e1-92c315d0a655',4,'link_added',1798846552812,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('d961f12a-191e-49ad-8e40-8e49b89bd058','702bb60c-9e41-44eb-a7e1-92c315d0a655',5,'comment_added',1798846552867,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('2dab9865-0a18-4d09-ba97-3b2a750a45df','702bb60c-9e41-44eb-a7e1-92c315d0a655',6,'comment_added',1798846552952,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('734d66d9-29e5-48af-b1ec-c35d64826b38','702bb60c-9e41-44eb-a7e1-92c315d0a655',7,'comment_added',1798846553034,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('898b9e77-c185-4944-88de-0198a0115114','702bb60c-9e41-44eb-a7e1-92c315d0a655',8,'comment_added',1798846553109,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('8d95924f-f1ac-4d34-9d59-01a6ef3c79cb','702bb60c-9e41-44eb-a7e1-92c315d0a655',9,'comment_added',1798846553184,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('e4e1509b-8a5c-4cff-b81e-3c63ba96a6da','702bb60c-9e41-44eb-a7e1-92c315d0a655',10,'comment_added',1798846553266,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('a0570bdb-d0e6-44e6-876e-daafc82696ed','702bb60c-9e41-44eb-a7e1-92c315d0a655',11,'comment_added',1798846553437,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('6c74e4c6-5e07-48e8-8d70-cac2a1d07ecd','702bb60c-9e41-44eb-a7e1-92c315d0a655',12,'comment_added',1798846553568,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('6f51b7bf-2a49-4ab8-ad41-7eae6c4de5d6','702bb60c-9e41-44eb-a7e1-92c315d0a655',13,'comment_added',1798846553678,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('58fbd4ca-2332-4e53-bedf-901eb51ae1ef','702bb60c-9e41-44eb-a7e1-92c315d0a655',14,'comment_added',1798846553799,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('d1a0c3ff-d386-41ba-92ea-61de51d47861','702bb60c-9e41-44eb-a7e1-92c315d0a655',15,'comment_added',1798846553879,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('cbb50634-5e40-4b29-965f-298a52db2543','702bb60c-9e41-44eb-a7e1-92c315d0a655',16,'comment_added',1798846554060,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('00e56fd2-b284-482d-9c07-8eed6f73ac39','702bb60c-9e41-44eb-a7e1-92c315d0a655',17,'comment_added',1798846554215,NULL,NULL,NULL,NULL);
INSERT INTO "workboard_card_events" VALUES('25557f23-acec-4858-99e3-c881c3c91b08','702bb60c-9e41-44eb-a7e1-92c315d0a655',18,'comment_added',1798846554367,NULL,NULL,NULL,NULL);
CREATE TABLE workboard_card_labels (
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  label TEXT NOT NULL,
  PRIMARY KEY(card_id, ordinal)
) STRICT;
CREATE TABLE workboard_card_links (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  type TEXT NOT NULL,
  target_card_id TEXT,
  title TEXT,
  url TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE TABLE workboard_card_notifications (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  kind TEXT NOT NULL,
  message TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  sequence INTEGER,
  session_key TEXT,
  run_id TEXT
) STRICT;
CREATE TABLE workboard_card_proof (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  status TEXT NOT NULL,
  label TEXT,
  command TEXT,
  url TEXT,
  note TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE TABLE workboard_cards (
  id TEXT PRIMARY KEY,
  board_id TEXT NOT NULL,
  title TEXT NOT NULL,
  notes TEXT,
  status TEXT NOT NULL,
  priority TEXT NOT NULL,
  agent_id TEXT,
  session_key TEXT,
  run_id TEXT,
  task_id TEXT,
  source_url TEXT,
  position REAL NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  started_at INTEGER,
  completed_at INTEGER,
  execution_id TEXT,
  execution_kind TEXT,
  execution_engine TEXT,
  execution_mode TEXT,
  execution_status TEXT,
  execution_model TEXT,
  execution_session_key TEXT,
  execution_run_id TEXT,
  execution_started_at INTEGER,
  execution_updated_at INTEGER,
  automation_json TEXT,
  claim_json TEXT,
  template_id TEXT,
  archived_at INTEGER,
  stale_json TEXT,
  lifecycle_status_source_updated_at INTEGER,
  failure_count INTEGER
) STRICT;
INSERT INTO "workboard_cards" VALUES('702bb60c-9e41-44eb-a7e1-92c315d0a655','default','A full card',NULL,'todo','normal',NULL,NULL,NULL,NULL,NULL,1000.0,1798846552546,1798846554367,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"workspaceAccess":{"unrestricted":true}}',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE workboard_notification_subscriptions (
  id TEXT PRIMARY KEY,
  board_id TEXT NOT NULL,
  card_id TEXT,
  session_key TEXT,
  run_id TEXT,
  target TEXT,
  event_kinds_json TEXT,
  last_event_at INTEGER,
  last_event_id TEXT,
  last_event_sequence INTEGER,
  delivered_event_ids_json TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;
CREATE TABLE workboard_schema_migrations (
  id TEXT PRIMARY KEY,
  applied_at INTEGER NOT NULL
) STRICT;
INSERT INTO "workboard_schema_migrations" VALUES('schema-3',1798846552525);
CREATE TABLE workboard_worker_logs (
  id TEXT PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  level TEXT NOT NULL,
  message TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  session_key TEXT,
  run_id TEXT
) STRICT;
CREATE TABLE workboard_worker_protocol (
  card_id TEXT PRIMARY KEY REFERENCES workboard_cards(id) ON DELETE CASCADE,
  state TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  detail TEXT
) STRICT;
CREATE INDEX workboard_cards_board_status_idx
  ON workboard_cards(board_id, status, position);
CREATE INDEX workboard_cards_session_idx
  ON workboard_cards(session_key, run_id);
CREATE INDEX workboard_card_events_card_idx
  ON workboard_card_events(card_id, ordinal);
CREATE INDEX workboard_card_attempts_card_idx
  ON workboard_card_attempts(card_id, ordinal);
CREATE INDEX workboard_card_comments_card_idx
  ON workboard_card_comments(card_id, ordinal);
CREATE INDEX workboard_card_links_card_idx
  ON workboard_card_links(card_id, ordinal);
CREATE INDEX workboard_card_proof_card_idx
  ON workboard_card_proof(card_id, ordinal);
CREATE INDEX workboard_card_artifacts_card_idx
  ON workboard_card_artifacts(card_id, ordinal);
CREATE INDEX workboard_card_notifications_card_idx
  ON workboard_card_notifications(card_id, ordinal);
CREATE INDEX workboard_worker_logs_card_idx
  ON workboard_worker_logs(card_id, ordinal);
CREATE INDEX workboard_card_attachments_card_idx
  ON workboard_card_attachments(card_id, ordinal);
CREATE INDEX remit_kept_v1_card ON remit_kept_v1(card_id);
CREATE INDEX remit_kept_v1_entry ON remit_kept_v1(entry_id);
COMMIT;
