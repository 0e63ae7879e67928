PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE plugin_state_entries (
  plugin_id TEXT NOT NULL,
  namespace TEXT NOT NULL,
  entry_key TEXT NOT NULL,
  value_json TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  expires_at INTEGER,
  PRIMARY KEY (plugin_id, namespace, entry_key)
);
CREATE TABLE task_runs (
  task_id TEXT NOT NULL PRIMARY KEY,
  runtime TEXT NOT NULL,
  task_kind TEXT,
  source_id TEXT,
  requester_session_key TEXT,
  owner_key TEXT NOT NULL,
  scope_kind TEXT NOT NULL,
  child_session_key TEXT,
  parent_flow_id TEXT,
  parent_task_id TEXT,
  agent_id TEXT,
  run_id TEXT,
  label TEXT,
  task TEXT NOT NULL,
  status TEXT NOT NULL,
  delivery_status TEXT NOT NULL,
  notify_policy TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  started_at INTEGER,
  ended_at INTEGER,
  last_event_at INTEGER,
  cleanup_after INTEGER,
  error TEXT,
  progress_summary TEXT,
  terminal_summary TEXT,
  terminal_outcome TEXT
);
INSERT INTO task_runs VALUES('8926d2c8-1b60-456f-8bea-ebcb1e5f4056','cli',NULL,NULL,'agent:main:main','agent:main:main','session',NULL,'09a16c08-cacc-4d10-9824-5bc0f5c8b50e',NULL,'main',NULL,NULL,'Gather','running','not_applicable','silent',1798237933468,1798237933468,NULL,1798237933468,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE task_delivery_state (
  task_id TEXT NOT NULL PRIMARY KEY,
  requester_origin_json TEXT,
  last_notified_event_at INTEGER,
  FOREIGN KEY (task_id) REFERENCES task_runs(task_id) ON DELETE CASCADE
);
CREATE TABLE flow_runs (
  flow_id TEXT NOT NULL PRIMARY KEY,
  shape TEXT,
  sync_mode TEXT NOT NULL DEFAULT 'managed',
  owner_key TEXT NOT NULL,
  requester_origin_json TEXT,
  controller_id TEXT,
  revision INTEGER NOT NULL DEFAULT 0,
  status TEXT NOT NULL,
  notify_policy TEXT NOT NULL,
  goal TEXT NOT NULL,
  current_step TEXT,
  blocked_task_id TEXT,
  blocked_summary TEXT,
  state_json TEXT,
  wait_json TEXT,
  cancel_requested_at INTEGER,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  ended_at INTEGER
);
INSERT INTO flow_runs VALUES('theirs',NULL,'managed','agent:main:main',NULL,'core/legacy-restored',0,'running','silent','Made by OpenClaw',NULL,NULL,NULL,NULL,NULL,NULL,1780000000000,1780000000000,NULL);
INSERT INTO flow_runs VALUES('09a16c08-cacc-4d10-9824-5bc0f5c8b50e',NULL,'managed','agent:main:main',NULL,'cron',1,'queued','done_only','Made by remit',NULL,NULL,NULL,'{"week":12}',NULL,NULL,1798237933152,1798237933468,NULL);
CREATE TABLE remit_held_v1 (
  id TEXT PRIMARY KEY,
  source TEXT NOT NULL,
  record_key TEXT NOT NULL,
  code TEXT NOT NULL,
  reason TEXT NOT NULL,
  file TEXT NOT NULL,
  original BLOB,
  created_at INTEGER,
  expires_at INTEGER,
  held_at INTEGER NOT NULL
) STRICT;
INSERT INTO remit_held_v1 VALUES('0b89657dba66b1909b1c0deb402d5962e3188a4f81937bb25ec36a173997c965','flow_runs','odd','invalid','OpenClaw does not know the status "paused"','flows/registry.sqlite',X'7b22637265617465645f6174223a313738303030303030303030302c22666c6f775f6964223a226f6464222c22676f616c223a2248617320616e20756e6b6e6f776e20737461747573222c226e6f746966795f706f6c696379223a2273696c656e74222c226f776e65725f6b6579223a226167656e743a6d61696e3a6d61696e222c22737461747573223a22706175736564222c22757064617465645f6174223a313738303030303030303030307d',NULL,NULL,1798237932418);
CREATE TABLE remit_task_marks (
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID;
INSERT INTO remit_task_marks VALUES('flow','09a16c08-cacc-4d10-9824-5bc0f5c8b50e',1);
INSERT INTO remit_task_marks VALUES('task','8926d2c8-1b60-456f-8bea-ebcb1e5f4056',1);
CREATE INDEX idx_plugin_state_expiry
  ON plugin_state_entries(expires_at)
  WHERE expires_at IS NOT NULL;
CREATE INDEX idx_plugin_state_listing
  ON plugin_state_entries(plugin_id, namespace, created_at, entry_key);
CREATE INDEX idx_task_runs_run_id ON task_runs(run_id);
CREATE INDEX idx_task_runs_status ON task_runs(status);
CREATE INDEX idx_task_runs_runtime_status ON task_runs(runtime, status);
CREATE INDEX idx_task_runs_cleanup_after ON task_runs(cleanup_after);
CREATE INDEX idx_task_runs_last_event_at ON task_runs(last_event_at);
CREATE INDEX idx_task_runs_owner_key ON task_runs(owner_key);
CREATE INDEX idx_task_runs_parent_flow_id ON task_runs(parent_flow_id);
CREATE INDEX idx_task_runs_child_session_key ON task_runs(child_session_key);
CREATE INDEX idx_flow_runs_status ON flow_runs(status);
CREATE INDEX idx_flow_runs_owner_key ON flow_runs(owner_key);
CREATE INDEX idx_flow_runs_updated_at ON flow_runs(updated_at);
COMMIT;
