package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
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
	return whileLocked(ctx, state, func(like fs.FileInfo) error {
		return appendLocked(state.Path(statedir.RemitDir), like, line, limit)
	})
}

// whileLocked keeps other writers of the record out. What is written must get the owner of like.
func whileLocked(ctx context.Context, state statedir.State, write func(like fs.FileInfo) error) error {
	if err := state.CheckOwn(); err != nil {
		return err
	}
	like, err := os.Stat(state.Dir)
	if err != nil {
		return err
	}
	if err := fileowner.Mkdir(state.Path(statedir.RemitDir), like); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(state.Path(statedir.RemitDir, lockFile), flock.SetPermissions(0o600))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return errors.Join(fileowner.Give(lock.Path(), like), write(like))
}

func appendLocked(dir string, like fs.FileInfo, line []byte, limit int64) error {
	// Through a root, a link in the folder cannot lead the write out of it.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(newerFile); err == nil && info.Size()+int64(len(line)) >= limit {
		if err := root.Rename(newerFile, olderFile); err != nil {
			return err
		}
	}
	file, err := root.OpenFile(newerFile, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(fileowner.Give(file.Name(), like), writeLine(file, line), file.Close())
}

// writeLine first ends a line that a killed writer left unfinished.
func writeLine(file *os.File, line []byte) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var last [1]byte
	if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	_, err = file.Write(line)
	return err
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
