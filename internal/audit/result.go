// Package audit reviews who can reach which host path. It changes nothing.
package audit

import "time"

// ResultVersion is the version of the JSON of a [Result], which users keep as a baseline.
const ResultVersion = 1

// Result is one review. Every format is made from it, and it holds no secret.
type Result struct {
	Version  int       `json:"version"`
	Evidence Evidence  `json:"evidence"`
	Findings []Finding `json:"findings"` // most severe first
	Access   []Access  `json:"access"`
	// Rules describes every built-in finding code.
	Rules []Rule `json:"-"`
	// Notes are for stderr: what was absent and taken as empty.
	Notes []string `json:"-"`
}

// Evidence says what was reviewed, and what could not be.
type Evidence struct {
	Host            string    `json:"host"`
	Time            time.Time `json:"time"`
	StateDir        string    `json:"stateDir"`
	RemitVersion    string    `json:"remitVersion"`
	OpenClawRelease string    `json:"openclawRelease"`
	Engine          string    `json:"engine"` // its address
	EngineAnswered  bool      `json:"engineAnswered"`
	EngineVersion   string    `json:"engineVersion,omitempty"`
	ConfigDigest    string    `json:"configDigest"`
	PolicyDigest    string    `json:"policyDigest"`
	// Path is the canonical path to which the review was narrowed, if any.
	Path string `json:"path,omitempty"`
	// Partial is true when something that the review needs, such as the engine, was out of reach.
	Partial bool     `json:"partial"`
	NotSeen []string `json:"notSeen"`
	// SuppressionsFile is empty when none was read.
	SuppressionsFile string           `json:"suppressionsFile,omitempty"`
	Suppressions     []SuppressionUse `json:"suppressions"`
	Baseline         *BaselineUse     `json:"baseline,omitempty"`
}

// Subject is a card, agent, board, container or config, with its full id.
type Subject struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	Name string `json:"name,omitempty"` // a card's title, a board's or a container's name
}

// Finding says what could happen, and how to stop it.
type Finding struct {
	Code     string  `json:"code"`
	Severity string  `json:"severity"` // info, warning or error
	Subject  Subject `json:"subject"`
	Path     string  `json:"path,omitempty"`
	Message  string  `json:"message"`
	Fix      string  `json:"fix"`
	// The rest is set by [Result.Triage].
	Fingerprint   string       `json:"fingerprint"`
	BaselineState string       `json:"baselineState,omitempty"` // New, Worse or Unchanged
	Suppression   *Suppression `json:"suppression,omitempty"`
}

// Access is one way in which a holder reaches a host path.
type Access struct {
	Path     string  `json:"path"`             // canonical; the root for a holder that nothing confines
	Stored   string  `json:"stored,omitempty"` // the spelling that was stored, where it differs
	Writable bool    `json:"writable"`
	Holder   Subject `json:"holder"`
	Via      string  `json:"via"`
	// Seen is "configured", "running", or "stopped" for a mount of a container that does not run.
	Seen string `json:"seen"`
}

// Rule describes one finding code.
type Rule struct {
	Code, Title, Description, Fix, Severity string
}
