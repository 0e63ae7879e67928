package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
)

// Rule describes one built-in rule, from its Rego metadata. Several rules may share a code.
type Rule struct {
	// ID is unique, and stays the same from release to release.
	ID   string `json:"id"`
	Code string `json:"code"`
	// Title may be reworded. A gate rule's says what must hold, and an audit rule's names the fault.
	Title       string `json:"title"`
	Description string `json:"description"`
	Fix         string `json:"fix"`
	// Warning is true for a rule that does not deny.
	Warning bool `json:"warning"`
	// Severity is that of an audit rule's findings.
	Severity string `json:"severity,omitempty"`
	// Stage says when the rule applies; see [Decision.Stages].
	Stage string `json:"stage"`
	// Step orders the rules, and with them a decision's reasons.
	Step int `json:"step"`
	// BlocksSandbox is true for a gate rule that fails when OpenClaw could make no sandbox for any session of the
	// agent, or when remit cannot tell that it could.
	BlocksSandbox bool `json:"blocksSandbox,omitempty"`
}

// Rules lists the gate's rules in the order of their reasons.
func Rules() ([]Rule, error) { return rulesOf("gate") }

// AuditRules lists the rules of the access review, with those on gaps in the grants.
func AuditRules() ([]Rule, error) { return rulesOf("audit", "gaps") }

// CallRules lists the rules on a worker's tool calls.
func CallRules() ([]Rule, error) { return rulesOf("call") }

func rulesOf(kinds ...string) ([]Rule, error) {
	var rules []Rule
	for _, pkg := range builtInPackages() {
		if !slices.ContainsFunc(kinds, func(kind string) bool { return pkg.path.HasPrefix(builtInRef(kind)) }) {
			continue
		}
		for _, file := range pkg.files {
			described, err := rulesIn(file)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file.Name, err)
			}
			rules = append(rules, described...)
		}
	}
	slices.SortFunc(rules, func(a, b Rule) int {
		return cmp.Or(a.Step-b.Step, cmp.Compare(a.Code, b.Code), cmp.Compare(a.ID, b.ID))
	})
	return rules, nil
}

func rulesIn(file builtInFile) (rules []Rule, err error) {
	module, err := file.module()
	if err != nil {
		return nil, err
	}
	for _, definition := range module.Rules {
		for _, note := range definition.Annotations {
			if note.Custom["code"] == nil {
				continue
			}
			custom, err := marshal(note.Custom)
			if err != nil {
				return nil, err
			}
			rule := Rule{Title: note.Title, Description: note.Description, Warning: definition.Head.Ref().String() == "warn"}
			if err := json.Unmarshal(custom, &rule); err != nil {
				return nil, err
			}
			rules = append(rules, rule)
		}
	}
	return rules, nil
}
