package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

// A mark is a row of remit's own table, and commits together with the row that it is about.
const (
	marksTable   = "remit_task_marks"
	marksVersion = 1

	ownFlow     = "flow"   // remit created this flow
	ownTask     = "task"   // remit created this task
	begunCancel = "cancel" // remit began to cancel this flow, and has not finished
)

func (t *tx) prepareMarks() error {
	return t.exec(`CREATE TABLE IF NOT EXISTS ` + marksTable + ` (
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID`)
}

func (t *tx) mark(kind, id string) error {
	return t.exec("INSERT OR IGNORE INTO "+marksTable+" (kind, id, version) VALUES (?, ?, ?)", kind, id, marksVersion)
}

func (t *tx) unmark(kind, id string) error {
	return t.exec("DELETE FROM "+marksTable+" WHERE kind = ? AND id = ?", kind, id)
}

func (t *tx) marked(kind, id string) (bool, error) {
	var version int
	err := t.conn.QueryRowContext(t.ctx,
		"SELECT coalesce(max(version), 0) FROM "+marksTable+" WHERE kind = ? AND id = ?", kind, id).Scan(&version)
	if version > marksVersion {
		return false, fmt.Errorf("%s was written by a newer remit; update this one", id)
	}
	return version > 0, err
}

// dropStaleMarks forgets the rows that are gone, whoever deleted them.
func (t *tx) dropStaleMarks() error {
	return t.exec("DELETE FROM "+marksTable+` WHERE kind IN (?, ?) AND id NOT IN (SELECT flow_id FROM flow_runs)
		OR kind = ? AND id NOT IN (SELECT task_id FROM task_runs)`, ownFlow, begunCancel, ownTask)
}

// mayWrite reports whether no Gateway can hold a row: remit created it, or none is running.
func (t *tx) mayWrite(kind, id string) (bool, error) {
	if own, err := t.marked(kind, id); own || err != nil {
		return own, err
	}
	if t.beside == nil {
		return false, errNeighborUnknown
	}
	return t.beside.sign == "", nil
}

func (t *tx) needWrite(kind, id string, flow *flows.Flow) error {
	if may, err := t.mayWrite(kind, id); may || err != nil {
		return err
	}
	return refuse(codeGatewayRunning, flow,
		"%s. It keeps %s %s in memory and would not see this change, since remit did not create it. "+
			"Stop the Gateway first, or cancel the flow, which works beside it", t.beside.sign, kind, id)
}

// interruptedCancels gives the open flows that remit began to cancel and did not finish.
func (s Store) interruptedCancels(ctx context.Context) (ids []string, err error) {
	db, err := sqlite.OpenToRead(ctx, s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer db.Close()
	if columns, err := sqlite.Columns(ctx, db, marksTable); len(columns) == 0 {
		return nil, err
	}
	flows, _, err := flows.ReadFlows(
		ctx, db, "cancel_requested_at NOT NULL AND flow_id IN (SELECT id FROM "+marksTable+" WHERE kind = ?)", begunCancel,
	)
	for _, flow := range flows {
		if !flow.Terminal() {
			ids = append(ids, flow.FlowID)
		}
	}
	return ids, err
}
