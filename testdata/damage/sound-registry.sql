INSERT INTO flow_runs (flow_id, owner_key, controller_id, status, notify_policy, goal, created_at, updated_at)
VALUES ('f1', 'agent:main:main', 'test', 'waiting', 'done_only', 'SECRET', 1000, 2000);
INSERT INTO task_runs (task_id, runtime, owner_key, scope_kind, task, status, delivery_status, notify_policy, created_at, cleanup_after)
VALUES ('t1', 'cli', 'agent:main:main', 'session', 'SECRET', 'succeeded', 'delivered', 'done_only', 1000, 4102444800000);
