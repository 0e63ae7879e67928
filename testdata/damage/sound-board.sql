-- A sound board, for any schema. Each kind of damage has a card of its own to strike.
INSERT INTO workboard_cards (id, board_id, title, status, priority, position, created_at, updated_at, automation_json)
SELECT 'c' || value, 'default', 'Card ' || value, 'ready', 'normal', value * 1000, 1000, 2000,
  '{"tenant":"t","workspace":{"kind":"dir","path":"/srv/a"},"workspaceAccess":{"unrestricted":false,"roots":["/srv/a"],"writable":true}}'
FROM json_each('[1,2,3,4,5,6,7,8,9,10,11,12]');
UPDATE workboard_cards SET status = 'running', claim_json = '{"ownerId":"a","token":"SECRET","claimedAt":1,"lastHeartbeatAt":1}' WHERE id IN ('c7', 'c8');
INSERT INTO workboard_card_comments (id, card_id, ordinal, body, created_at) VALUES ('m1', 'c1', 0, 'SECRET', 1000);
INSERT INTO workboard_card_links (id, card_id, ordinal, type, target_card_id, created_at) VALUES ('l1', 'c11', 0, 'parent', 'c1', 1000), ('l2', 'c11', 1, 'relates_to', NULL, 1000);
INSERT INTO workboard_card_attachments (id, card_id, ordinal, file_name, byte_size, created_at) VALUES ('a1', 'c9', 0, 'a.txt', 2, 1000), ('a2', 'c10', 0, 'b.txt', 2, 1000);
INSERT INTO workboard_attachment_blobs VALUES ('a1', x'6869'), ('a2', x'6869');
