// Package record keeps what remit has enforced, under <state>/remit. Verdicts are lines of JSON in two
// files, of which the newer replaces the older when it is full. Each run has a file of its own.
package record

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"time"

	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/policy"
)

// lineFormat is that of a [Record]. A new key does not change it.
var lineFormat = store.Format{Version: 1}

// Values of [Record.Mode] and [Record.Source].
const (
	ModeEnforce = "enforce"
	ModeObserve = "observe"
	SourceStart = "start" // before the sandbox was made
	SourceHook  = "hook"
	SourceCall  = "call"
)

// Record is one verdict.
type Record struct {
	Version      int              `json:"version"`
	ID           string           `json:"id"`
	Time         time.Time        `json:"time"`
	CardID       string           `json:"cardId"`
	Title        string           `json:"title"`
	Agent        string           `json:"agent"`
	SessionKey   string           `json:"sessionKey"`
	RunID        string           `json:"runId"`
	Caller       string           `json:"caller"`
	Authority    policy.Authority `json:"authority"` // the effective one
	Allow        bool             `json:"allow"`     // the verdict, whatever the mode made of it
	Mode         string           `json:"mode"`
	Source       string           `json:"source"`
	Tool         string           `json:"tool,omitempty"`   // of a refused call
	Paths        []string         `json:"paths,omitempty"`  // those for which it was refused, or else all that it named
	Wanted       []policy.Wanted  `json:"wanted,omitempty"` // the grants that would have allowed it
	Exits        []string         `json:"exits,omitempty"`  // the kinds of way past the grants that it would take
	Reasons      []Reason         `json:"reasons"`
	Warnings     []string         `json:"warnings"` // codes
	Blocked      bool             `json:"blocked"`  // the card was moved to blocked
	PolicyDigest string           `json:"policyDigest"`
	Shortened    bool             `json:"shortened,omitzero"` // texts or lists were cut to fit
}

// Reason is one cause of a denial.
type Reason struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// NewID returns an id for a record, short enough to be read off a card.
func NewID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	return hex.EncodeToString(id[:])
}

// SetReasons keeps of a verdict's reasons and warnings what a record holds.
func (r *Record) SetReasons(reasons, warnings []policy.Reason) {
	r.Reasons, r.Warnings = nil, nil
	for _, reason := range reasons {
		r.Reasons = append(r.Reasons, Reason{Code: reason.Code, Message: reason.Message, Fix: reason.Fix})
	}
	for _, warning := range warnings {
		r.Warnings = append(r.Warnings, warning.Code)
	}
}

// Codes lists the codes of the reasons, each once.
func (r Record) Codes() []string {
	var codes []string
	for _, reason := range r.Reasons {
		if !slices.Contains(codes, reason.Code) {
			codes = append(codes, reason.Code)
		}
	}
	return codes
}
