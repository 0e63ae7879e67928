PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE workboard_schema_migrations (
  id TEXT PRIMARY KEY,
  applied_at INTEGER NOT NULL
) STRICT;
INSERT INTO workboard_schema_migrations VALUES('schema-3',1798869605664);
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
INSERT INTO workboard_cards VALUES('674b0f42-de16-4c12-945f-eadba5774dc4','default','Rotate the logs',NULL,'ready','normal','host',NULL,NULL,NULL,NULL,1000.0,1798869605731,1798869605731,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"workspace":{"kind":"dir","path":"/srv/logs"},"workspaceAccess":{"unrestricted":true}}',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO workboard_cards VALUES('96c16884-dc3e-45d5-8661-dba76878fa6c','default','Write the guide',NULL,'ready','normal','docs',NULL,NULL,NULL,NULL,2000.0,1798869606059,1798869606059,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"workspace":{"kind":"dir","path":"/srv/docs"},"workspaceAccess":{"unrestricted":false,"roots":["/srv/host","/srv/coder","/srv/front","/srv/desk","/srv/docs","/srv/clerk"],"writable":true}}',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE workboard_card_labels (
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  label TEXT NOT NULL,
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
INSERT INTO workboard_card_events VALUES('21f49c7d-9d63-4580-9393-af011865dac6','674b0f42-de16-4c12-945f-eadba5774dc4',0,'created',1798869605731,NULL,'ready',NULL,NULL);
INSERT INTO workboard_card_events VALUES('e52a36e6-e8ee-4ada-8125-ab72381e5424','96c16884-dc3e-45d5-8661-dba76878fa6c',0,'created',1798869606059,NULL,'ready',NULL,NULL);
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
CREATE TABLE workboard_attachment_blobs (
  attachment_id TEXT PRIMARY KEY,
  content BLOB NOT NULL
) STRICT;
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
COMMIT;
