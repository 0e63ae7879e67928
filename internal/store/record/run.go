package record

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/policy"
)

var runFormat = store.Format{Version: 2, Hot: true}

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

// maxNames bounds the tools, and the codes, that are counted apart.
const maxNames = 200

func (c Count) plus(more Count) Count {
	return Count{c.Allowed + more.Allowed, c.Refused + more.Refused}
}

// Add counts more calls.
func (c *Calls) Add(more Calls) {
	if c.ByTool == nil || c.ByCode == nil {
		c.ByTool, c.ByCode = map[string]Count{}, map[string]int{}
	}
	c.Count, c.Beyond = c.plus(more.Count), c.Beyond+more.Beyond
	for tool, count := range more.ByTool {
		if _, known := c.ByTool[tool]; !known && len(c.ByTool) >= maxNames {
			tool = "(others)"
		}
		c.ByTool[tool] = c.ByTool[tool].plus(count)
	}
	for code, n := range more.ByCode {
		if c.ByCode[code] > 0 || len(c.ByCode) < maxNames {
			c.ByCode[code] += n
		}
	}
}

// Planted is something that a run left for the host to run.
type Planted struct {
	Code       string `json:"code"`
	Severity   string `json:"severity"`
	Path       string `json:"path"` // from the workspace, if there is a way from there
	What       string `json:"what"`
	Suppressed string `json:"suppressed,omitempty"` // the reason
}

// In gives the finding's whole path, with slashes.
func (p Planted) In(run Run) string {
	if filepath.IsAbs(p.Path) {
		return p.Path
	}
	return path.Join(run.Workspace, p.Path)
}

// RunFile is a run as it is stored, with what it takes to go on judging it after a kill.
type RunFile struct {
	store.Header
	Run Run `json:"run"`
	// Gateway tells the process that runs it from a later one.
	Gateway string         `json:"gateway"`
	Model   string         `json:"model"`
	Began   input.CallCard `json:"began"`
	// Closing is when the worker last asked to give its card up, as by completing it.
	Closing time.Time `json:"closing,omitzero"`
	// Moves has when the worker asked for each status, and the zero time for the one that its card has got.
	Moves map[string]time.Time `json:"moves,omitempty"`
	// Containers has the ids of those with which it was allowed to begin.
	Containers []string `json:"containers,omitempty"`
	// CodeIsolated is true while no config that it has seen would let Code Mode run its JavaScript on the host.
	CodeIsolated bool `json:"codeIsolated,omitzero"`
	// Order places it among the runs where its start does not, because the clock was set back.
	Order int64 `json:"order,omitzero"`
	// Uncompared is true from its end until its folder has been compared.
	Uncompared bool `json:"uncompared,omitzero"`
	// Untold is true until its card has been told of its findings.
	Untold bool  `json:"untold,omitzero"`
	Start  Start `json:"start,omitzero"`
	// Writable has all that its worker could write at its start, if the kernel held it to that.
	Writable []checkout.Area `json:"writable,omitempty"`
	// Before has the hooks and settings that are known to have been there at its start.
	Before []checkout.Trigger `json:"before,omitempty"`
	// Repositories are the folders in which its findings would run.
	Repositories []string `json:"repositories,omitempty"`
}

// Start says how a run's folder was searched at its start. Version 1 lacks it.
type Start struct {
	User checkout.User `json:"user"`
	// Whole is true once the whole folder has been searched.
	Whole bool `json:"whole"`
	// ClockBase shows later whether the clock has been set since.
	ClockBase time.Time `json:"clockBase"`
}

// Unfinished reports whether the record may still lack something that the run has left.
func (f RunFile) Unfinished() bool { return f.Run.EndedAt.IsZero() || f.Uncompared }

// name is that of its files, which sort by their start.
func (f RunFile) name() string {
	sum := sha256.Sum256([]byte(f.Run.SessionKey + "\x00" + f.Run.RunID))
	return fmt.Sprintf("%015d-%x", max(f.Order, f.Run.StartedAt.UnixMilli()), sum[:6])
}

// upgrade takes the one state that version 1 kept as a sentence.
func (f *RunFile) upgrade() {
	at := slices.Index(f.Run.Uncertain, "the folder has not been compared yet")
	if f.Version == 1 && at >= 0 {
		f.Uncompared, f.Run.Uncertain = true, slices.Delete(f.Run.Uncertain, at, at+1)
	}
}
