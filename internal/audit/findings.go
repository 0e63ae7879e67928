package audit

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/policy"
)

func (r *review) gatherNames() {
	r.names = make(map[policy.Subject]string, len(r.cards))
	for _, agent := range r.facts.Agents {
		r.names[policy.Subject{Kind: "agent", ID: agent.ID}] = ""
	}
	for _, card := range r.cards {
		r.names[policy.Subject{Kind: "card", ID: card.ID}] = card.Title
	}
	for _, board := range r.facts.Boards {
		r.names[policy.Subject{Kind: "board", ID: board.ID}] = board.Name
	}
	for _, c := range r.facts.Containers {
		r.names[policy.Subject{Kind: "container", ID: c.ID}] = c.Name
	}
}

func (r *review) named(s policy.Subject) Subject {
	return Subject{Kind: s.Kind, ID: s.ID, Name: r.names[s]}
}

// holderNamed finds a holder by kind:id. The start of a card's or a container's id will do, or a container's name.
func (e Evidence) holderNamed(given string, names map[Subject]string) (string, error) {
	kind, id, _ := strings.Cut(given, ":")
	if kind == "agent" {
		id = ident.NormalizeAgentID(id)
	}
	if _, known := names[policy.Subject{Kind: kind, ID: id}]; known {
		return kind + ":" + id, nil
	}
	like := slices.DeleteFunc(slices.Collect(maps.Keys(names)), func(s policy.Subject) bool {
		return s.Kind != kind || kind == "agent" || id == "" ||
			!strings.HasPrefix(s.ID, id) && (kind != "container" || names[s] != id)
	})
	switch {
	case given == "":
		return "", nil
	case len(like) == 1:
		return Subject{Kind: kind, ID: like[0].ID, Name: names[like[0]]}.Key(), nil
	case len(like) > 1:
		return "", fmt.Errorf("several holders start with %q; give more of the id", given)
	case e.Partial:
		return "", fmt.Errorf("there is no holder %q in what could be reviewed. Not seen: %s",
			given, strings.Join(e.NotSeen, "; "))
	}
	return "", fmt.Errorf("there is no holder %q; give agent:ID, card:ID, board:ID or container:NAME", given)
}

// urgency orders the findings of one severity: what hides part of the review, what lets strangers in, what gives
// the whole host, and last what only needs tidying. Any other code comes where the empty one stands.
var urgency = []string{
	"config.invalid", "board.unreadable", "policy.invalid", "grants.invalid",
	"git.planted", "access.widened", "access.open_channel", "grants.unenforced",
	"sandbox.off", "sandbox.elevated", "sandbox.exec_override", "tools.host", "runtime.code_mode", "path.sensitive",
	"card.outside_workspaces", "access.escalation", "plugin.absent",
	"",
	"container.stale", "container.orphan", "worktree.leftover",
}

func urgencyOf(code string) int {
	if !slices.Contains(urgency, code) {
		code = ""
	}
	return slices.Index(urgency, code)
}

// findings names their subjects and lines, and puts the worst first.
func (r *review) findings(findings []Finding) []Finding {
	for i, f := range findings {
		findings[i].Subject, findings[i].Location, findings[i].Parts = r.named(f.Subject), r.lineOf(f), r.findings(f.Parts)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		if a.Severity != b.Severity || a.Code != b.Code {
			return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), urgencyOf(a.Code)-urgencyOf(b.Code), cmp.Compare(a.Code, b.Code))
		}
		return cmp.Or(compareSubjects(a.Subject, b.Subject), cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Message, b.Message), slices.Compare(a.Facts, b.Facts))
	})
	return findings
}

func (r *review) lineOf(f Finding) *policy.Line {
	var line configdoc.Line
	switch config := r.inst.Config; {
	case f.Setting == grantsSetting:
		file := r.look.Grants.File()
		line.File, line.Line = cmp.Or(file.Path, grants.Path(r.inst.State)), lineInGrants(file, f, r.look.Canon)
	case f.Code == "config.invalid" && r.inst.ConfigErr != nil:
		at := slices.Index(r.inst.ConfigErr.Lines(), f.Message)
		line = r.inst.ConfigErr.Faults()[max(at, 0)].Where()
	case config != nil && f.Subject.Kind == "agent":
		line = config.Where(f.Subject.ID, f.Setting)
	case config != nil && f.Subject.Kind == "config":
		line = config.Where("", f.Setting)
	default:
		return nil
	}
	return &policy.Line{File: r.inCheckout(line.File), Line: line.Line}
}

// inCheckout names a file of a proposal as it lies in the checkout that it comes from.
func (r *review) inCheckout(file string) string {
	local, err := filepath.Rel(r.inst.State.WorkDir, file)
	if err == nil && filepath.IsLocal(local) && r.isProposal() {
		return local
	}
	return file
}

func (r *review) isProposal() bool {
	return r.inst.State.Proposed != "" || r.inst.State.ProposedGrants != ""
}

func compareSubjects(a, b Subject) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
}
