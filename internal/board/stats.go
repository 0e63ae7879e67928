package board

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
	"strings"
)

// Counts sums up a set of cards. ByStatus counts archived ones too.
type Counts struct {
	Total    int64            `json:"total"`
	Active   int64            `json:"active"`
	Archived int64            `json:"archived"`
	ByStatus map[string]int64 `json:"byStatus"`
}

// BoardSummary is a board in a list. It has no CreatedAt, and its UpdatedAt covers its cards.
type BoardSummary struct {
	Board  `json:",embed"`
	Counts `json:",embed"`
}

// Stats sums up one board, or all.
type Stats struct {
	ID               string `json:"id"`
	Counts           `json:",embed"`
	ByAgent          map[string]int64 `json:"byAgent"`
	OldestReadyAgeMs *int64           `json:"oldestReadyAgeMs,omitzero"`
	UpdatedAt        int64            `json:"updatedAt,omitzero"`
}

// tally is the cards that share a status and the value of one more column.
type tally struct {
	key, status                                string
	total, archived, newest, oldestNotArchived int64
}

func (tx *Tx) tallies(column string, filter Filter, visit func(tally)) error {
	where, args := filter.sql()
	query := "SELECT coalesce(" + column + `, ''), coalesce(status, ''), count(*), count(nullif(archived_at, 0)),
		coalesce(CAST(max(updated_at) AS INTEGER), 0),
		coalesce(CAST(min(updated_at) FILTER (WHERE NOT coalesce(archived_at, 0)) AS INTEGER), 0)
		FROM workboard_cards WHERE ` + where + " GROUP BY 1, 2"
	return tx.each(query, args, func(rows *sql.Rows) error {
		var t tally
		err := rows.Scan(&t.key, &t.status, &t.total, &t.archived, &t.newest, &t.oldestNotArchived)
		visit(t)
		return err
	})
}

func (c *Counts) add(t tally) {
	if c.ByStatus == nil {
		c.ByStatus = map[string]int64{}
	}
	c.Total, c.Active, c.Archived = c.Total+t.total, c.Active+t.total-t.archived, c.Archived+t.archived
	c.ByStatus[t.status] += t.total
}

// Boards lists the default board, and then by id every other that has settings or cards.
func (tx *Tx) Boards() ([]BoardSummary, error) {
	stored, err := boardRecords.list(tx, "true")
	if err != nil {
		return nil, err
	}
	boards := map[string]BoardSummary{defaultBoard: {Board: Board{ID: defaultBoard}}}
	for _, board := range stored {
		board.CreatedAt = 0
		boards[board.ID] = BoardSummary{Board: board}
	}
	err = tx.tallies("board_id", Filter{}, func(t tally) {
		id := cmp.Or(t.key, defaultBoard)
		board := boards[id]
		board.ID, board.UpdatedAt = id, max(board.UpdatedAt, t.newest)
		board.add(t)
		boards[id] = board
	})
	return slices.SortedFunc(maps.Values(boards), func(a, b BoardSummary) int {
		return cmp.Compare(boardRank(a.ID), boardRank(b.ID))
	}), err
}

// boardRank gives OpenClaw's order. Of an id's characters only _ is collated out of ASCII order: it comes first.
func boardRank(id string) string {
	if id == defaultBoard {
		return ""
	}
	return strings.ReplaceAll(id, "_", " ")
}

// Stats sums up the input's board, or else all.
func (tx *Tx) Stats(in OnBoard) (Stats, error) {
	board, err := in.Board()
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{ID: cmp.Or(board, "all"), ByAgent: map[string]int64{}}
	err = tx.tallies("agent_id", Filter{Board: board}, func(t tally) {
		stats.add(t)
		stats.ByAgent[cmp.Or(t.key, "(default)")] += t.total
		stats.UpdatedAt = max(stats.UpdatedAt, t.newest)
		if t.status == "ready" && t.oldestNotArchived != 0 {
			stats.OldestReadyAgeMs = new(max(valueOf(stats.OldestReadyAgeMs), tx.Now-t.oldestNotArchived))
		}
	})
	return stats, err
}
