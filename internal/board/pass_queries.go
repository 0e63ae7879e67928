package board

import "database/sql"

// dueQuery finds the cards that a pass may change, so that the rest of a large board is never loaded.
// It may find too many, since catchUp decides. ?1 is the time, ?2 the grace period, ?3 the board.
const dueQuery = `
	WITH card AS (
		SELECT id, status, failure_count,
			iif(json_valid(automation_json), automation_json, NULL) AS automation,
			iif(json_valid(claim_json), claim_json, NULL) AS claim
		FROM workboard_cards WHERE NOT coalesce(archived_at, 0) AND ?3 IN ('', board_id))
	SELECT json_group_array(id) FROM card WHERE
		claim ->> 'expiresAt' < ?1 - ?2
		OR status = 'running' AND automation ->> 'maxRuntimeSeconds' > 0
		OR status IN ('triage', 'backlog', 'todo', 'scheduled', 'ready') AND (
			failure_count > automation ->> 'maxRetries'
			OR CASE
				WHEN CAST(automation ->> 'scheduledAt' AS INTEGER) > ?1 THEN status != 'scheduled'
				WHEN status = 'scheduled' THEN automation ->> 'scheduledAt' != 0
				ELSE status != (
					SELECT CASE min(parent.status IS 'done') WHEN 1 THEN 'ready' WHEN 0 THEN 'todo' END
					FROM workboard_card_links AS link LEFT JOIN workboard_cards AS parent ON parent.id = link.target_card_id
					WHERE link.card_id = card.id AND link.type = 'parent' AND link.target_card_id != '')
			END)`

func (tx *Tx) dueCards(board string) ([]*Card, error) {
	var ids string
	if err := tx.conn.QueryRowContext(tx.ctx, dueQuery, tx.Now, claimGrace, board).Scan(&ids); err != nil {
		return nil, err
	}
	return tx.Cards(Filter{Where: "id IN (SELECT value FROM json_each(?))", Args: []any{ids}})
}

const defaultOrchestrationQuota = 3

// awaitingOrchestration gives the summaries of the unmarked cards in triage on autoDecompose boards,
// and how many of them one pass may mark on each board.
func (tx *Tx) awaitingOrchestration(board string) (candidates []*Card, quotas map[string]int, err error) {
	const planned = ` FROM workboard_boards
		WHERE CASE WHEN json_valid(orchestration_json) THEN json_type(orchestration_json, '$.autoDecompose') = 'true' END`
	quotas = map[string]int{}
	err = tx.each("SELECT coalesce(id, ''), CAST(coalesce(orchestration_json ->> "+
		"'autoDecomposePerDispatch', ?) AS INTEGER)"+planned,
		[]any{defaultOrchestrationQuota}, func(rows *sql.Rows) error {
			var id string
			var quota int
			err := rows.Scan(&id, &quota)
			quotas[id] = quota
			return err
		})
	if err != nil || len(quotas) == 0 {
		return nil, nil, err
	}
	candidates, err = tx.Cards(Filter{
		Board: board, Statuses: []string{"triage"}, Unarchived: true, Summary: true,
		Where: "board_id IN (SELECT id" + planned + `) AND NOT EXISTS (
			SELECT 1 FROM workboard_worker_protocol WHERE card_id = workboard_cards.id AND state = 'idle')`,
	})
	return candidates, quotas, err
}
