package policy

import "strings"

// Decision is the policy's answer. Its zero value denies and grants nothing.
type Decision struct {
	Allow bool `json:"allow"`
	// Authority is what the worker would get: the card's and the caller's, intersected.
	Authority Authority `json:"authority"`
	// Caller is the caller's own authority.
	Caller Authority `json:"caller"`
	// Cwd is the worker's folder. It is empty when OpenClaw passes none or makes a new worktree.
	Cwd string `json:"cwd"`
	// Reasons is empty exactly when Allow is true.
	Reasons  []Reason `json:"reasons"`
	Warnings []Reason `json:"warnings"`
	// Stages names the groups of rules that applied; see [Rule].
	Stages []string `json:"stages"`
}

// Reason is one cause of a denial, or one warning.
type Reason struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Set lists config changes that cure the reason, to be applied in order.
	Set []Setting `json:"set,omitempty"`
	// Rule is the title of the [Rule] that gave the reason, for people to read.
	Rule string `json:"rule,omitempty"`
	// RuleID is that rule's id. For a rule of the operator's it is the package, such as custom.gate.night.
	RuleID string `json:"ruleId,omitempty"`
}

// Own reports whether a rule of the operator's gave the reason.
func (r Reason) Own() bool { return strings.HasPrefix(r.RuleID, "custom.") }

// Setting is one change to OpenClaw's config.
type Setting struct {
	Path  Key `json:"path"`
	Value any `json:"value"`
}
