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

// GroupedListing is a [Listing] with its refused calls summed up.
type GroupedListing struct {
	Listing
	Groups []Group `json:"groups,omitzero"`
}

// ListGrouped is [List]. A filter for denials also gets the groups of all that it picks, whatever its limit.
func ListGrouped(ctx context.Context, state statedir.State, filter Filter) (GroupedListing, error) {
	if filter.Allow == nil || *filter.Allow || filter.ID != "" {
		listing, err := List(ctx, state, filter)
		return GroupedListing{Listing: listing}, err
	}
	limit := filter.Limit
	filter.Limit = 0
	listing, err := List(ctx, state, filter)
	grouped := GroupedListing{listing, groupsOf(state.Shell(), listing.Decisions)}
	if limit > 0 && len(listing.Decisions) > limit {
		grouped.Decisions, grouped.More = listing.Decisions[:limit], true
	}
	return grouped, err
}

type groupKey struct{ agent, folder, other string }

func groupsOf(sh shell.Shell, records []Record) []Group {
	byKey := map[groupKey]*Group{}
	for _, record := range records {
		if record.Source != SourceCall || record.Tool == "" {
			continue
		}
		wanted := record.Wanted
		if len(wanted) == 0 {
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
