-- Flows and tasks for every audit code but restore_failed, and for every maintenance action.
-- Times are written as minutes ago, well away from each threshold. No task finding has the
-- age of a flow finding, since OpenClaw's order would then depend on its speed. Fits every schema version.
INSERT INTO flow_runs (flow_id, sync_mode, owner_key, status, notify_policy, goal, created_at, updated_at, ended_at, cancel_requested_at) VALUES
  ('f-report',       'managed',       'agent:main:main', 'running',   'done_only',     'Weekly report',   90,    1,     NULL,  NULL),
  ('f-newer-done',   'managed',       'agent:main:main', 'succeeded', 'silent',        'Done <&> 😀',     20,    10,    10,    NULL),
  ('f-running',      'managed',       'agent:ops:main',  'running',   'state_changes', 'Stale',           200,   100,   NULL,  NULL),
  ('f-waiting',      'managed',       'agent:ops:main',  'waiting',   'done_only',     'Cleared wait',    200,   100,   NULL,  NULL),
  ('f-timer',        'managed',       'agent:ops:main',  'waiting',   'done_only',     'Timer',           201,   100,   NULL,  NULL),
  ('f-blocked',      'managed',       'agent:ops:main',  'blocked',   'done_only',     'Task is gone',    30000, 20000, NULL,  NULL),
  ('f-blocked-over', 'task_mirrored', 'agent:ops:main',  'blocked',   'done_only',     'Ended blocked',   30000, 20000, 20000, 20001),
  ('f-cancel',       'managed',       'agent:ops:main',  'queued',    'done_only',     'Stuck cancel',    25,    20,    NULL,  20),
  ('f-killing',      'managed',       'agent:ops:main',  'running',   'done_only',     'Kill is pending', 25,    20,    NULL,  20),
  ('f-backwards',    'managed',       'agent:ops:main',  'queued',    'done_only',     'Backwards',       5,     9,     NULL,  NULL),
  ('f-mirror',       'task_mirrored', 'agent:ops:main',  'failed',    'done_only',     'Late update',     30000, 15000, 20000, NULL),
  ('f-old',          '',              'agent:old:main',  'cancelled', 'done_only',     'Legacy mirror',   30000, 20000, NULL,  NULL),
  ('f-old-busy',     'managed',       ' agent:old:main', 'failed',    'done_only',     'Child goes on',   30001, 20000, 20000, NULL);
UPDATE flow_runs SET controller_id = 'reports/weekly', revision = 3, current_step = ' write ', state_json = '{"week": 12, "rows": [1.5, null]}',
  requester_origin_json = '{"channel": " Telegram", "to": "42 ", "accountId": "My Bot", "threadId": 7.5, "extra": 1}' WHERE flow_id = 'f-report';
UPDATE flow_runs SET wait_json = 'null', state_json = '{broken', requester_origin_json = '{"to": 1}' WHERE flow_id = 'f-waiting';
UPDATE flow_runs SET wait_json = '{"kind": "timer"}' WHERE flow_id = 'f-timer';
UPDATE flow_runs SET blocked_task_id = 't-gone', blocked_summary = 'needs approval' WHERE flow_id = 'f-blocked';
UPDATE flow_runs SET shape = 'single_task' WHERE flow_id = 'f-old';

INSERT INTO task_runs (task_id, parent_flow_id, runtime, label, status, delivery_status, created_at, started_at, last_event_at, ended_at, cleanup_after,
                       owner_key, scope_kind, task, notify_policy)
SELECT *, 'agent:main:main', 'session', 'Do the work', 'done_only' FROM (VALUES
  ('t-gather-1',  'f-report',   'cli',      'gather', 'timed_out', 'delivered',      80,   80,   70,   70,   -9000),
  ('t-gather-2',  'f-report',   'cli',      'gather', 'succeeded', 'delivered',      60,   60,   50,   50,   -9000),
  ('t-write',     'f-report',   'subagent', 'write',  'running',   'pending',        2,    2,    1,    NULL, NULL),
  ('t-killed',    'f-killing',  'subagent', NULL,     'cancelled', 'pending',        24,   24,   20,   20,   -9000),
  ('t-queued',    'f-old-busy', 'acp',      NULL,     'queued',    'pending',        97,   NULL, NULL, NULL, NULL),
  ('t-running',   NULL,         'cli',      NULL,     'running',   'not_applicable', 200,  95,   NULL, NULL, NULL),
  ('t-lost-kept', NULL,         'cli',      NULL,     'lost',      'not_applicable', 100,  100,  60,   60,   -60),
  ('t-lost-old',  NULL,         'cli',      NULL,     'lost',      'not_applicable', 3000, 3000, 2000, 2000, -9000),
  ('t-unsent',    NULL,         'cli',      NULL,     'failed',    'failed',         100,  100,  60,   NULL, NULL),
  ('t-disorder',  NULL,         'cron',     NULL,     'succeeded', 'not_applicable', 100,  110,  130,  120,  -9000),
  ('t-ended',     NULL,         'cli',      NULL,     'running',   'not_applicable', 3,    3,    2,    2,    NULL));
UPDATE task_runs SET error = 'Subagent run killed.' WHERE task_id = 't-killed';
UPDATE task_runs SET run_id = 'run-1', terminal_summary = '' WHERE label = 'gather';
UPDATE task_runs SET progress_summary = 'half done', child_session_key = 'agent:main:subagent:w' WHERE task_id = 't-write';
UPDATE task_runs SET scope_kind = 'system', owner_key = 'system:cron', terminal_outcome = 'blocked' WHERE task_id = 't-disorder';

CREATE TEMP TABLE clock AS SELECT unixepoch() * 1000 AS now;
UPDATE flow_runs SET created_at = now - created_at * 60000, updated_at = now - updated_at * 60000,
  ended_at = now - ended_at * 60000, cancel_requested_at = now - cancel_requested_at * 60000 FROM clock;
UPDATE task_runs SET created_at = now - created_at * 60000, started_at = now - started_at * 60000, ended_at = now - ended_at * 60000,
  last_event_at = now - last_event_at * 60000, cleanup_after = now - cleanup_after * 60000 FROM clock;
