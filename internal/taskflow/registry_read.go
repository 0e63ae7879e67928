package taskflow

import (
	"cmp"
	"context"
	"database/sql"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/internal/openclaw"
)

// ReadRegistry reads both tables. Give it a transaction if others may write meanwhile.
func ReadRegistry(ctx context.Context, db openclaw.Querier) (*Registry, error) {
	flows, flowDamage, err := ReadFlows(ctx, db, "")
	if err != nil {
		return nil, err
	}
	tasks, taskDamage, err := ReadTasks(ctx, db, "")
	if err != nil {
		return nil, err
	}
	return newRegistry(flows, tasks, append(flowDamage, taskDamage...)), nil
}

// Reader is [ReadRegistry] or [ReadSuspects].
type Reader func(context.Context, openclaw.Querier) (*Registry, error)

// InState reads the shared database of a state directory, in one transaction.
// For one that is absent, the error matches [io/fs.ErrNotExist].
func (read Reader) InState(ctx context.Context, state openclaw.State) (*Registry, error) {
	db, err := openclaw.ReadDB(ctx, state.Path(openclaw.SharedDB))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	return read(ctx, tx)
}

// ReadRegistryFile is [ReadRegistry] on a state directory; see [Reader.InState]. It reads the two
// tables side by side, and again in one transaction if someone wrote meanwhile.
func ReadRegistryFile(ctx context.Context, state openclaw.State) (*Registry, error) {
	path := state.Path(openclaw.SharedDB)
	first, err := openclaw.ReadDB(ctx, path)
	if err != nil {
		return nil, err
	}
	defer first.Close()
	var before, after int64
	if err := first.QueryRowContext(ctx, "PRAGMA data_version").Scan(&before); err != nil {
		return nil, err
	}
	var (
		group                  errgroup.Group
		flows                  []Flow
		tasks                  []Task
		flowDamage, taskDamage []Damage
	)
	group.Go(func() (err error) {
		tasks, taskDamage, err = ReadTasks(ctx, first, "")
		return err
	})
	group.Go(func() error {
		second, err := openclaw.ReadDB(ctx, path)
		if err != nil {
			return err
		}
		defer second.Close()
		flows, flowDamage, err = ReadFlows(ctx, second, "")
		return err
	})
	if err := cmp.Or(group.Wait(), first.QueryRowContext(ctx, "PRAGMA data_version").Scan(&after)); err != nil {
		return nil, err
	}
	if after != before {
		return Reader(ReadRegistry).InState(ctx, state)
	}
	return newRegistry(flows, tasks, append(flowDamage, taskDamage...)), nil
}
