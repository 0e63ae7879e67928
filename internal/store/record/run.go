package record

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/policy"
)

var runFormat = store.Format{Version: 3, Hot: true}

// Run is what a card's worker did, or one turn of a bound agent, or an undo. It holds no command, content or token.
type Run struct {
	// ID is unique, which a run's id from OpenClaw need not be. It is set when the run is read.
	ID         string `json:"id"`
	CardID     string `json:"cardId"`
	Title      string `json:"title"`
	RunID      string `json:"runId"`
	Agent      string `json:"agent"`
	SessionKey string `json:"sessionKey"`
	Caller     string `json:"caller"`
	// Trigger is what started it: one of the constants below, or OpenClaw's word, such as user, cron or heartbeat.
	Trigger string `json:"trigger"`
	SentBy  string `json:"sentBy,omitempty"` // the session whose message began it
	Job     string `json:"job,omitempty"`    // the id of the scheduled job
	Undoes  string `json:"undoes,omitempty"` // the ID of a run
	// Left counts the paths that an undo did not put back.
	Left int `json:"left,omitzero"`
	// Authority has only those of its roots that the run was really given.
	Authority policy.Authority `json:"authority"`
	Bounds    Bounds           `json:"bounds,omitzero"`
	Mode      string           `json:"mode"`
	Allow     bool             `json:"allow"`    // the verdict at its start
	Decision  string           `json:"decision"` // the id of that verdict
	Workspace string           `json:"workspace"`
	StartedAt time.Time        `json:"startedAt"`
	EndedAt   time.Time        `json:"endedAt,omitzero"`
	// Revoked says why remit stopped it, or in observe mode would have.
	Revoked string   `json:"revoked,omitempty"`
	Calls   Calls    `json:"calls"`
	Changed []Change `json:"changed"`
	// Unlisted counts the changes that are left out of that list. A diff and an undo have them too.
	Unlisted int       `json:"unlisted,omitzero"`
	Commits  []Commit  `json:"commits"`
	Branches []Branch  `json:"branches"`
	Findings []Planted `json:"findings"`
	// Uncertain says why Changed may have too much or too little.
	Uncertain []string `json:"uncertain"`
}

// The values of [Run.Trigger] that are not OpenClaw's.
const (
	TriggerCard    = "card"
	TriggerSession = "session" // a message from another, or its parent's task
	TriggerInvoke  = "invoke"  // calls outside any turn
	TriggerUndo    = "undo"
)

// Bounds say what really held a run. Versions 1 and 2 lack them.
type Bounds struct {
	// By is kernel, container, plugin or nothing.
	By string `json:"by"`
	// Write has all that it could write at any time, which is / if that was the whole host.
	Write []string `json:"write"`
	// Read has what it could only read.
	Read []string `json:"read"`
}

// Change is a path that a run added, changed or removed.
type Change struct {
	Path   string `json:"path"` // from the workspace if it lies there, and otherwise absolute
	Change string `json:"change"`
	// By is tool, command, background or undo, or commit for a file that changed only in a commit.
	By string `json:"by,omitempty"`
	// Also has the ids of the other runs that could have made it.
	Also []string `json:"also,omitempty"`
	// CannotUndo says why not.
	CannotUndo string `json:"cannotUndo,omitempty"`
	// Between is for a file that changed only in a commit.
	Between Between `json:"between,omitzero"`
}

// ByCommit is the [Change.By] of a file that changed only in a commit.
const ByCommit = "commit"

// Between names two commits. There is no first where the second begins a history.
type Between struct {
	Repository string `json:"repository"`
	From       string `json:"from,omitempty"`
	To         string `json:"to"`
}

// Commit is one that a run made, or brought in. Its message stays out of the record.
type Commit struct {
	Repository string `json:"repository"` // spelt as a change's path is
	ID         string `json:"id"`
	Branch     string `json:"branch"`
}

// Branch is one that a run made, moved or deleted, or a tag, the stash or a checkout's HEAD.
type Branch struct {
	Repository string `json:"repository"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Change     string `json:"change"` // added, changed or removed, which for a HEAD is said of its checkout
	From       string `json:"from,omitempty"`
	To         string `json:"to,omitempty"`
	// A HEAD has these in place of the ids, except where it was detached.
	FromBranch string   `json:"fromBranch,omitempty"`
	ToBranch   string   `json:"toBranch,omitempty"`
	Also       []string `json:"also,omitempty"`
}

// The values of [Branch.Kind].
const (
	KindBranch = "branch"
	KindTag    = "tag"
	KindStash  = "stash"
	KindHead   = "head"
)

// IsEmpty reports whether the run is known to have left nothing.
func (r Run) IsEmpty() bool {
	return len(r.Changed)+len(r.Commits)+len(r.Branches)+len(r.Findings)+len(r.Uncertain) == 0
}

// Whole gives the absolute path of one in the record, with slashes.
func (r Run) Whole(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return path.Join(r.Workspace, name)
}

// Short spells an absolute path as the record does.
func (r Run) Short(whole string) string {
	whole = filepath.ToSlash(whole)
	if r.Workspace == "" || !hostpath.ContainsSlashed(r.Workspace, whole) {
		return whole
	}
	return cmp.Or(strings.TrimPrefix(whole[len(r.Workspace):], "/"), ".")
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
func (p Planted) In(run Run) string { return run.Whole(p.Path) }

// RunFile is a run as it is stored, with what it takes to go on judging it after a kill.
type RunFile struct {
	store.Header
	Run Run `json:"run"`
	// Admitted is the whole authority with which a card's run was let in.
	Admitted policy.Authority `json:"admitted,omitzero"`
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
	// Uncompared is true from its end until its changes have been summed up. A process of its may write until then.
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
	// Followed is true if its changes are in the store of checkpoints. Versions 1 and 2 compared a snapshot.
	Followed bool `json:"followed,omitzero"`
	// Spans are the times in which it could write without naming a file, oldest first.
	Spans Spans `json:"spans,omitempty"`
	// ReadOnly has the paths in its folders that its commands could not write.
	ReadOnly []string `json:"readOnly,omitempty"`
	// Touched has the large ignored trees in which something changed in those times. They have no checkpoint.
	Touched []string `json:"touched,omitempty"`
}

// Span is a stretch of time. One that goes on has no end.
type Span struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"`
}

// fileClockLag is how far the clock that dates files may be behind.
const fileClockLag = 20 * time.Millisecond

// Spans are those of one run, oldest first.
type Spans []Span

// Cover is [Span.Covers] for any of them.
func (s Spans) Cover(touched time.Time) bool {
	return slices.ContainsFunc(s, func(span Span) bool { return span.Covers(touched) })
}

// Covers reports whether a file with that time could have got it in the span.
func (s Span) Covers(touched time.Time) bool {
	return !touched.Before(s.From.Add(-fileClockLag)) && (s.Until.IsZero() || !touched.After(s.Until))
}

// Start says how a run's folder was searched at its start. Version 1 lacks it.
type Start struct {
	User checkout.User `json:"user"`
	// Whole is true once the whole folder has been searched.
	Whole bool `json:"whole"`
	// Surveyed has the repositories that were looked at in place of that, with true for those before the first command.
	Surveyed map[string]bool `json:"surveyed,omitempty"`
	// ClockBase shows later whether the clock has been set since.
	ClockBase time.Time `json:"clockBase"`
}

// Unfinished reports whether the record may still lack something that the run has left.
func (f RunFile) Unfinished() bool { return f.Run.EndedAt.IsZero() || f.Uncompared }

// Name is that of its files, which sort by their start.
func (f RunFile) Name() string {
	sum := sha256.Sum256([]byte(f.Run.SessionKey + "\x00" + f.Run.RunID))
	return fmt.Sprintf("%015d-%x", max(f.Order, f.Run.StartedAt.UnixMilli()), sum[:6])
}

// ID is the short form of its name.
func (f RunFile) ID() string {
	sum := sha256.Sum256([]byte(f.Name()))
	return fmt.Sprintf("%x", sum[:5])
}

// ShownID is OpenClaw's id of the run, or remit's where there is none.
func (r Run) ShownID() string { return cmp.Or(r.RunID, r.ID) }

// upgrade fills in what earlier versions lack. Version 1 kept one state as a sentence.
func (f *RunFile) upgrade() {
	f.Run.ID = f.ID()
	if f.Version < 3 {
		f.Admitted, f.Run.Trigger = f.Run.Authority, TriggerCard
	}
	at := slices.Index(f.Run.Uncertain, "the folder has not been compared yet")
	if f.Version == 1 && at >= 0 {
		f.Uncompared, f.Run.Uncertain = true, slices.Delete(f.Run.Uncertain, at, at+1)
	}
}
