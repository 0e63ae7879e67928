package dispatch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// task is the Gateway's record of one run. Its prompt holds a claim token, and is not read here.
type task struct {
	id, run, session, status string
	createdAt, observedAt    int64
}

func (t *task) active() bool { return t.status == "queued" || t.status == "running" }

// tasks holds the newest task under each key by which a card can name one.
type tasks struct{ byID, byRun, bySession map[string]*task }

func readTasks(ctx context.Context, state statedir.State) (tasks, error) {
	all := tasks{map[string]*task{}, map[string]*task{}, map[string]*task{}}
	db, err := sqlite.OpenToRead(ctx, state.Path(statedir.SharedDB))
	if errors.Is(err, fs.ErrNotExist) {
		return all, nil
	} else if err != nil {
		return all, err
	}
	defer db.Close()
	columns, err := sqlite.Columns(ctx, db, "task_runs")
	if err != nil || len(columns) == 0 {
		return all, err
	}
	status := "status"
	if slices.Contains(columns, "terminal_outcome") {
		status = "iif(status = 'succeeded' AND terminal_outcome = 'blocked', 'failed', status)"
	}
	rows, err := db.QueryContext(ctx,
		`SELECT task_id, ifnull(run_id, ''), lower(ifnull(child_session_key, '')), `+status+`,
		CAST(created_at AS INTEGER), CAST(coalesce(ended_at, last_event_at, started_at, created_at) AS INTEGER)
		FROM task_runs ORDER BY created_at, rowid`)
	if err != nil {
		return all, err
	}
	defer rows.Close()
	for rows.Next() {
		t := new(task)
		if err := rows.Scan(&t.id, &t.run, &t.session, &t.status, &t.createdAt, &t.observedAt); err != nil {
			return all, err
		}
		all.byID[t.id], all.byRun[t.run], all.bySession[t.session] = t, t, t
		// A card with no agent names its session without one.
		if at := strings.LastIndex(t.session, ":subagent:workboard-"); at >= 0 {
			all.bySession[t.session[at+1:]] = t
		}
	}
	delete(all.byRun, "")
	return all, rows.Err()
}

// of finds the task of a card's present run. A task of an earlier run in the same session is not it.
func (all tasks) of(card *board.Card) *task {
	if t := all.byRun[card.Run()]; t != nil {
		return t
	}
	session := cmp.Or(card.Session(), ident.WorkerSessionKey(card.AgentID, card.Board(), card.ID))
	newest := all.bySession[strings.ToLower(session)]
	if card.Run() == "" {
		return cmp.Or(all.byID[card.TaskID], newest)
	}
	launch := card.Metadata.Automation.Launch
	if launch != nil && launch.Phase == "prepared" && newest != nil && newest.createdAt >= launch.PreparedAt {
		return newest
	}
	return nil
}
