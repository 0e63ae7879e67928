package doctor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
)

// Backup is the state as it was before one run.
type Backup struct {
	ID        string    `json:"id"`
	Action    string    `json:"action"` // the run: "fix", "repair", "resolve" or "restore"
	CreatedAt time.Time `json:"createdAt,omitzero"`
	Size      int64     `json:"size"`
	Undone    bool      `json:"undone"`             // a restore has undone the run
	Restored  string    `json:"restored,omitempty"` // for a finished restore, the backup that it put back
	Problem   string    `json:"problem,omitempty"`  // why its manifest cannot be used
}

// Retention says which backups to keep: the newest Count, and all that are younger than Age.
type Retention struct {
	Count int
	Age   time.Duration
}

// PlanPrune lists the backups that [Prune] would delete.
func PlanPrune(options Options, keep Retention) ([]Backup, error) {
	state, err := locate(options)
	if err != nil {
		return nil, err
	}
	surplus, err := keep.surplus(state)
	return describeBackups(surplus), err
}

// Prune deletes backups for good, and lists them. One whose manifest it cannot use is left alone.
func Prune(ctx context.Context, options Options, keep Retention) (_ []Backup, err error) {
	state, err := locate(options)
	if err != nil {
		return nil, err
	}
	if surplus, err := keep.surplus(state); len(surplus) == 0 {
		return []Backup{}, err
	}
	session, err := exclusive.Begin(ctx, state)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	surplus, err := keep.surplus(state)
	for _, b := range surplus {
		if err := b.Remove(); err != nil {
			return nil, err
		}
	}
	return describeBackups(surplus), err
}

func (keep Retention) surplus(state statedir.State) ([]backup.Backup, error) {
	if keep.Count < 0 || keep.Age < 0 {
		return nil, errors.New("the count or age to keep is negative")
	}
	all, err := backup.List(state)
	all = slices.DeleteFunc(all, func(b backup.Backup) bool { return b.Problem != nil })
	return slices.DeleteFunc(all[:max(len(all)-keep.Count, 0)], func(b backup.Backup) bool {
		return time.Since(b.CreatedAt) < keep.Age
	}), err
}

func describeBackups(all []backup.Backup) []Backup {
	described := []Backup{}
	for _, b := range slices.Backward(all) {
		one := Backup{ID: b.ID, Action: b.Action, CreatedAt: b.CreatedAt, Undone: b.Undone, Restored: b.Restored}
		if b.Problem != nil {
			one.Problem = b.Problem.Error()
		}
		for _, file := range b.Files {
			one.Size += file.Size
		}
		described = append(described, one)
	}
	return described
}
