package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/policy"
)

const (
	newerFile = "decisions.jsonl"
	olderFile = "decisions.1.jsonl"
	lockFile  = "decisions.lock"

	maxFileBytes = 16 << 20
	maxTextBytes = 1024 // of each text in a record
	maxItems     = 64   // of each list in a record
	lockWait     = 3 * time.Second
)

// Append stores a record and returns its id. It fills in an id and a time that are not set.
// The record survives a kill of the process; it is not flushed, since a worker waits for it.
func Append(ctx context.Context, state statedir.State, record Record) (id string, err error) {
	record.Version, record.ID = lineFormat.Version, cmp.Or(record.ID, NewID())
	if record.Time.IsZero() {
		record.Time = time.Now()
	}
	record.Time = record.Time.UTC().Truncate(time.Millisecond)
	line, err := json.Marshal(bounded(record), lenient.JSON)
	if err == nil {
		err = appendLine(ctx, state, append(line, '\n'), maxFileBytes)
	}
	if err != nil {
		return "", fmt.Errorf("record the decision: %w", err)
	}
	return record.ID, nil
}

func appendLine(ctx context.Context, state statedir.State, line []byte, limit int64) error {
	return whileLocked(ctx, state, func() error {
		if info, err := os.Lstat(File(state)); err == nil && info.Size()+int64(len(line)) >= limit {
			if err := os.Rename(File(state), state.Path(statedir.RemitDir, olderFile)); err != nil {
				return err
			}
		}
		file, err := store.OpenLines(File(state))
		if err != nil {
			return err
		}
		return errors.Join(store.AppendLine(file, line), file.Close())
	})
}

// whileLocked keeps other writers of the record out.
func whileLocked(ctx context.Context, state statedir.State, write func() error) error {
	if err := state.CheckOwn(); err != nil {
		return err
	}
	unlock, err := store.Lock(ctx, state.Path(statedir.RemitDir, lockFile), lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return write()
}

// bounded returns a copy of r within the limits, in which no list is nil.
func bounded(r Record) Record {
	r.Reasons = head(r.Reasons, &r.Shortened)
	r.Warnings = head(r.Warnings, &r.Shortened)
	r.Paths = head(r.Paths, &r.Shortened)
	// A path that was cut short would name another folder.
	r.Wanted = slices.DeleteFunc(head(r.Wanted, &r.Shortened), func(want policy.Wanted) bool {
		return len(want.Value) > maxTextBytes
	})
	r.Authority.Roots = head(r.Authority.Roots, &r.Shortened)
	texts := []*string{
		&r.ID, &r.CardID, &r.Title, &r.Agent, &r.SessionKey, &r.RunID, &r.Caller, &r.Mode, &r.Source, &r.Tool,
		&r.PolicyDigest,
	}
	for i := range r.Reasons {
		texts = append(texts, &r.Reasons[i].Code, &r.Reasons[i].Message, &r.Reasons[i].Fix)
	}
	for _, list := range [][]string{r.Warnings, r.Paths, r.Authority.Roots} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, text := range texts {
		if len(*text) > maxTextBytes {
			*text, r.Shortened = strings.ToValidUTF8((*text)[:maxTextBytes], ""), true
		}
	}
	return r
}

func head[T any](list []T, shortened *bool) []T {
	*shortened = *shortened || len(list) > maxItems
	return append([]T{}, list[:min(len(list), maxItems)]...)
}
