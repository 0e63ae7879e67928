package grants

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

const (
	historyFile = statedir.RemitDir + "/grants-history.jsonl"
	seenFile    = statedir.RemitDir + "/grants-seen.json"
	lockFile    = statedir.RemitDir + "/grants.lock"

	lockWait        = 10 * time.Second
	maxHistoryBytes = 256 << 20
)

// ByHand is the How of a change that remit did not make.
const ByHand = "by hand"

var historyFormat = store.Format{Version: 1}

// Author is who makes a change, and through what.
type Author struct {
	User string // empty for the one who runs this process
	How  string
}

func (a Author) change() Change {
	return Change{User: cmp.Or(a.User, fileowner.Operator()), How: a.How}
}

// Change is one line of the history.
type Change struct {
	store.Header
	// Time is when a change [ByHand] was noticed. ModifiedAt is then the file's own time.
	Time       time.Time `json:"time"`
	ModifiedAt time.Time `json:"modifiedAt,omitzero"`
	// User is the file's owner for a change [ByHand], since nothing tells who typed it. A deleted file has none.
	User string `json:"user"`
	How  string `json:"how"`
	// Differences are from the last file that had no mistake. One that has a Problem lists none.
	Differences []Difference `json:"differences"`
	Problem     string       `json:"problem,omitempty"`
}

// seen is how far the history has followed the file.
type seen struct {
	store.Header
	Digest string `json:"digest"` // of the file as it was last found; empty for none
	Broken bool   `json:"broken,omitzero"`
	Sound  string `json:"sound"` // the last text with no mistake; empty for no file
}

// sighting is the installation's own file at one moment.
type sighting struct {
	text, digest string
	err          error
}

func sight(state statedir.State) sighting {
	text, found, err := readText(Path(state))
	if !found {
		return sighting{}
	}
	return sighting{text: text, err: err, digest: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, text, err)))}
}

// readSeen takes a damaged file for none, so that the next change lists every grant.
func readSeen(state statedir.State) (last seen, err error) {
	err = historyFormat.Read(state.Path(seenFile), &last)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, store.ErrDamaged) {
		return seen{}, nil
	}
	return last, err
}

// Notice records a change that was made to the file since the last one in the history. With none, it writes nothing.
func Notice(ctx context.Context, state statedir.State) error {
	last, err := readSeen(state)
	if err != nil || last.Digest == sight(state).digest {
		return err
	}
	return withHistory(ctx, state, (*history).notice)
}

// history is open for appending, under the lock that every writer of the grants takes.
type history struct {
	state statedir.State
	file  *os.File
}

func withHistory(ctx context.Context, state statedir.State, do func(*history) error) error {
	if err := state.CheckOwn(); err != nil {
		return err
	}
	unlock, err := store.Lock(ctx, state.Path(lockFile), lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	file, err := store.OpenLines(state.Path(historyFile))
	if err != nil {
		return fmt.Errorf("record the change: %w", err)
	}
	return errors.Join(do(&history{state: state, file: file}), file.Close())
}

func (h *history) notice() error { return h.record(byHand(h.state)) }

func byHand(state statedir.State) Change {
	change := Change{How: ByHand}
	if info, err := os.Stat(Path(state)); err == nil {
		change.User, change.ModifiedAt = fileowner.Name(info), info.ModTime().UTC().Truncate(time.Millisecond)
	}
	return change
}

func (h *history) record(change Change) error {
	last, err := readSeen(h.state)
	if err != nil {
		return err
	}
	next, changes := last.follow(h.state, change)
	for _, change := range changes {
		if err := h.append(change); err != nil {
			return err
		}
	}
	if next == last {
		return nil
	}
	return historyFormat.Write(h.state.Path(seenFile), &next)
}

// follow completes a change from the file as it is now. It gives none if only comments and layout were touched.
func (last seen) follow(state statedir.State, change Change) (next seen, changes []Change) {
	state.ProposedGrants = ""
	now := sight(state)
	var file File
	switch {
	case now.digest == last.Digest:
		return last, nil
	case now.err != nil:
		file = unreadable(Path(state), now.err)
	case now.digest != "":
		file = Parse(state, now.text, nil)
	}
	change.Version, change.Time = historyFormat.Version, time.Now().UTC().Truncate(time.Millisecond)
	next = seen{Digest: now.digest, Broken: true, Sound: last.Sound}
	change.Problem = file.Problem()
	if change.Problem == "" {
		next = seen{Digest: now.digest, Sound: now.text}
		change.Differences = Diff(Parse(state, last.Sound, nil), file)
	}
	if len(change.Differences) == 0 && !next.Broken && !last.Broken {
		return next, nil
	}
	return next, []Change{change}
}

func (h *history) append(change Change) error {
	line, err := json.Marshal(change)
	if err != nil {
		return err
	}
	return errors.Join(store.AppendLine(h.file, append(line, '\n')), h.file.Sync())
}

// History lists the changes, oldest first. The last may be one by hand that [Notice] has yet to record.
func History(state statedir.State) ([]Change, error) {
	changes, err := recorded(state)
	if err != nil {
		return changes, err
	}
	last, err := readSeen(state)
	if err != nil {
		return changes, err
	}
	_, unnoticed := last.follow(state, byHand(state))
	return append(changes, unnoticed...), nil
}

// recorded passes over a line that a killed writer left unfinished.
func recorded(state statedir.State) (changes []Change, err error) {
	path := state.Path(historyFile)
	text, err := lenient.ReadText(path, maxHistoryBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range strings.Lines(text) {
		var change Change
		damaged := json.Unmarshal([]byte(line), &change, lenient.JSON)
		if err := historyFormat.Check(path, change.Version); errors.Is(err, store.ErrNewer) {
			return changes, err
		}
		if damaged == nil {
			changes = append(changes, change)
		}
	}
	return changes, err
}
