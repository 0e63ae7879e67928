package record

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

// Group is the refused calls of one agent that one grant would allow, or that are alike and have no such grant.
type Group struct {
	Agent     string   `json:"agent"`
	Folder    string   `json:"folder,omitempty"` // or the one file, where its folder would be too much to grant
	Codes     []string `json:"codes"`
	Tools     []string `json:"tools"`
	Decisions []string `json:"decisions"`      // their ids, newest first
	Line      string   `json:"line,omitempty"` // the command that would allow them

	wanted policy.Wanted
}

// ExplainedListing is a [Listing] as the operator is shown it.
type ExplainedListing struct {
	Decisions []Explained `json:"decisions"`
	More      bool        `json:"more"`
	Damaged   int         `json:"damaged"`
	Groups    []Group     `json:"groups,omitzero"`
}

// Explain is [Record.Explain] for each.
func (l Listing) Explain(sh shell.Shell) ExplainedListing {
	explained := ExplainedListing{Decisions: []Explained{}, More: l.More, Damaged: l.Damaged}
	for _, record := range l.Decisions {
		explained.Decisions = append(explained.Decisions, record.Explain(sh))
	}
	return explained
}

// ListGrouped is [List]. A filter for denials also gets the groups of all that it picks, whatever its limit.
func ListGrouped(ctx context.Context, state statedir.State, filter Filter) (ExplainedListing, error) {
	if filter.Allow == nil || *filter.Allow || filter.ID != "" {
		listing, err := List(ctx, state, filter)
		return listing.Explain(state.Shell()), err
	}
	limit := filter.Limit
	filter.Limit = 0
	listing, err := List(ctx, state, filter)
	groups := groupsOf(state.Shell(), listing.Decisions)
	if limit > 0 && len(listing.Decisions) > limit {
		listing.Decisions, listing.More = listing.Decisions[:limit], true
	}
	explained := listing.Explain(state.Shell())
	explained.Groups = groups
	return explained, err
}

type groupKey struct{ agent, folder, other string }

func groupsOf(sh shell.Shell, records []Record) []Group {
	byKey := map[groupKey]*Group{}
	for _, record := range records {
		if !record.IsRefusedCall() {
			continue
		}
		wanted := record.Wanted
		if len(wanted) == 0 || record.isBeyondGrants() {
			wanted = []policy.Wanted{{}}
		}
		for _, want := range wanted {
			key := keyOf(record, want)
			if byKey[key] == nil {
				byKey[key] = &Group{Agent: key.agent, Folder: key.folder, wanted: want}
			}
			byKey[key].add(record, want)
		}
	}
	groups := []Group{}
	for _, group := range byKey {
		group.Codes, group.Tools = sortedSet(group.Codes), sortedSet(group.Tools)
		if group.wanted.Option != "" {
			group.Line = GrantLine(sh, group.Agent, []policy.Wanted{group.wanted})
		}
		groups = append(groups, *group)
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(
			cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Line, b.Line),
			slices.Compare(a.Codes, b.Codes),
		)
	})
	return groups
}

func keyOf(record Record, want policy.Wanted) groupKey {
	switch want.Option {
	case "read", "write":
		return groupKey{agent: record.Agent, folder: want.Value}
	case "":
		if slices.Contains(record.Codes(), "call.outside") && len(record.Paths) > 0 {
			return groupKey{agent: record.Agent, folder: record.Paths[0], other: "no grant"}
		}
		return groupKey{agent: record.Agent, other: strings.Join(record.Codes(), " ")}
	}
	return groupKey{agent: record.Agent, other: want.Option + " " + want.Value}
}

func (g *Group) add(record Record, want policy.Wanted) {
	if len(g.Decisions) == 0 || g.Decisions[len(g.Decisions)-1] != record.ID {
		g.Decisions = append(g.Decisions, record.ID)
	}
	g.Codes, g.Tools = append(g.Codes, record.Codes()...), append(g.Tools, record.Tool)
	if want.Option == "write" { // which includes reading
		g.wanted.Option = want.Option
	}
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
