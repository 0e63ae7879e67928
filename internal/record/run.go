package record

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

const (
	runVersion = 1
	runsDir    = openclaw.RemitDir + "/runs"
	// KeptRuns bounds the record. Older runs stay only for a finding that stands.
	KeptRuns         = 5000
	maxRunBytes      = 4 << 20
	maxSnapshotBytes = 256 << 20
)

// Run is what a card's worker did. It holds no command, content or token.
type Run struct {
	CardID     string           `json:"cardId"`
	Title      string           `json:"title"`
	RunID      string           `json:"runId"`
	Agent      string           `json:"agent"`
	SessionKey string           `json:"sessionKey"`
	Caller     string           `json:"caller"`
	Authority  policy.Authority `json:"authority"`
	Mode       string           `json:"mode"`
	Allow      bool             `json:"allow"`    // the verdict at its start
	Decision   string           `json:"decision"` // the id of that verdict
	Workspace  string           `json:"workspace"`
	StartedAt  time.Time        `json:"startedAt"`
	EndedAt    time.Time        `json:"endedAt,omitzero"`
	// Revoked says why remit stopped it, or in observe mode would have.
	Revoked  string            `json:"revoked,omitempty"`
	Calls    Calls             `json:"calls"`
	Changed  []checkout.Change `json:"changed"`
	Findings []Planted         `json:"findings"`
	// Uncertain says why Changed may have too much or too little.
	Uncertain []string `json:"uncertain"`
}

// Count is of tool calls. In observe mode, a refused one is one that would have been.
type Count struct {
	Allowed int `json:"allowed"`
	Refused int `json:"refused"`
}

// Calls counts a run's tool calls.
type Calls struct {
	Count
	ByTool map[string]Count `json:"byTool"`
	ByCode map[string]int   `json:"byCode"`
	// Beyond counts those that could act outside the run's folder.
	Beyond int `json:"beyond"`
}

// Planted is something that a run left for Git to run on the host.
type Planted struct {
	Code       string `json:"code"`
	Severity   string `json:"severity"`
	Path       string `json:"path"` // from the workspace
	What       string `json:"what"`
	Suppressed string `json:"suppressed,omitempty"` // the reason
}

// RunFile is a run as it is stored, with what it takes to go on judging it after a kill.
type RunFile struct {
	Version int `json:"version"`
	Run     Run `json:"run"`
	// Gateway tells the process that runs it from a later one.
	Gateway string          `json:"gateway"`
	Model   string          `json:"model"`
	Began   policy.CallCard `json:"began"`
	// Closing is when the worker last asked to give its card up, as by completing it.
	Closing time.Time `json:"closing,omitzero"`
	// Before has the hooks and settings that were there at its start, once it has a finding.
	Before []checkout.Trigger `json:"before,omitempty"`
}

// Name is that of its files, which sort by their start.
func (r Run) Name() string {
	sum := sha256.Sum256([]byte(r.SessionKey + "\x00" + r.RunID))
	return fmt.Sprintf("%015d-%x", r.StartedAt.UnixMilli(), sum[:6])
}

// RunsDir is the folder of the runs, which changes whenever one is saved.
func RunsDir(state openclaw.State) string { return state.Path(runsDir) }

// SaveRun replaces the run's file in one step. It survives a kill, and is not flushed.
func SaveRun(state openclaw.State, file RunFile) error {
	file.Version = runVersion
	return saveJSON(state, file.Run.Name()+".json", file)
}

// SaveSnapshot keeps the state of a run's folder at its start.
func SaveSnapshot(state openclaw.State, run Run, snapshot checkout.Snapshot) error {
	return saveJSON(state, run.Name()+".start", snapshot)
}

// Snapshot reads what [SaveSnapshot] kept.
func Snapshot(state openclaw.State, run Run) (snapshot checkout.Snapshot, err error) {
	err = readJSON(state.Path(runsDir, run.Name()+".start"), maxSnapshotBytes, &snapshot)
	return snapshot, err
}

// ForgetSnapshot is for a run that cannot change any more.
func ForgetSnapshot(state openclaw.State, run Run) {
	_ = os.Remove(state.Path(runsDir, run.Name()+".start"))
}

func saveJSON(state openclaw.State, name string, value any) error {
	text, err := json.Marshal(value, openclaw.LenientJSON)
	if err != nil {
		return err
	}
	path := state.Path(runsDir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	fresh := fmt.Sprintf("%s.%d.new", path, os.Getpid())
	if err := os.WriteFile(fresh, append(text, '\n'), 0o600); err != nil {
		return errors.Join(err, os.Remove(fresh))
	}
	return os.Rename(fresh, path)
}

func readJSON(path string, limit int64, into any) error {
	text, err := openclaw.ReadText(path, limit)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into, openclaw.LenientJSON)
}

// Runs reads every run, newest first, and counts the files that are none.
func Runs(state openclaw.State) (files []RunFile, damaged int, err error) {
	entries, err := os.ReadDir(state.Path(runsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	for _, entry := range slices.Backward(entries) {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		var file RunFile
		switch err := readJSON(state.Path(runsDir, entry.Name()), maxRunBytes, &file); {
		case file.Version > runVersion:
			return nil, 0, fmt.Errorf("a newer remit wrote format %d in %s; upgrade to read it", file.Version, state.Path(runsDir))
		case errors.Is(err, fs.ErrNotExist): // it has just been pruned
		case err != nil || file.Version < 1:
			damaged++
		default:
			files = append(files, file)
		}
	}
	return files, damaged, err
}

// PruneRuns deletes the files of the oldest runs, unless keep wants one.
func PruneRuns(state openclaw.State, kept int, keep func(RunFile) bool) {
	entries, _ := os.ReadDir(state.Path(runsDir)) // the next run tries again
	for _, entry := range slices.Backward(entries) {
		path, isRun := state.Path(runsDir, entry.Name()), strings.HasSuffix(entry.Name(), ".json")
		if isRun {
			kept--
		}
		var file RunFile
		if kept < 0 && (!isRun || readJSON(path, maxRunBytes, &file) != nil || !keep(file)) {
			_ = os.Remove(path)
		}
	}
}
