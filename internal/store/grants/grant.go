package grants

import (
	"maps"
	"slices"
	"time"
)

// KindEntry stands for an agent's entry itself, which binds the agent even when it is empty.
const KindEntry Kind = "entry"

// Grant is one statement of the file.
type Grant struct {
	Agent string    `json:"agent,omitempty"` // empty for [KindNever]
	Kind  Kind      `json:"kind"`
	Value string    `json:"value,omitempty"` // a path or an agent; empty for a switch
	Until time.Time `json:"until,omitzero"`
}

// grants lists all that the file says, by agent.
func (f File) grants() (all []Grant) {
	list := func(agent string, kind Kind, items []Item) {
		for _, item := range items {
			all = append(all, Grant{Agent: agent, Kind: kind, Value: item.Value, Until: item.Until})
		}
	}
	flag := func(agent string, kind Kind, s Switch) {
		if s.On {
			all = append(all, Grant{Agent: agent, Kind: kind, Until: s.Until})
		}
	}
	list("", KindNever, f.Never)
	for _, id := range slices.Sorted(maps.Keys(f.Agents)) {
		entry := f.Agents[id]
		all = append(all, Grant{Agent: id, Kind: KindEntry})
		list(id, KindRead, entry.Read)
		list(id, KindWrite, entry.Write)
		list(id, KindMayAsk, entry.MayAsk)
		flag(id, KindNetwork, entry.Network)
		flag(id, KindHost, entry.Host)
		flag(id, KindRequireApproval, Switch{On: entry.RequireApproval})
	}
	return all
}

// Difference is a grant that is new, that has another expiry, or that was removed.
type Difference struct {
	Grant
	Removed bool `json:"removed,omitzero"`
}

// Diff lists what was removed, and then what is new or has another expiry.
func Diff(before, after File) (differences []Difference) {
	was, is := before.expiries(), after.expiries()
	for _, grant := range before.grants() {
		if _, stays := is[grant.lasting()]; !stays {
			differences = append(differences, Difference{Grant: grant, Removed: true})
		}
	}
	for _, grant := range after.grants() {
		until, known := was[grant.lasting()]
		if grant.Until.Equal(is[grant.lasting()]) && (!known || !until.Equal(grant.Until)) {
			differences = append(differences, Difference{Grant: grant})
		}
	}
	return differences
}

func (g Grant) lasting() Grant {
	g.Until = time.Time{}
	return g
}

// expiries has the latest of each grant, which a list may name twice.
func (f File) expiries() map[Grant]time.Time {
	latest := map[Grant]time.Time{}
	for _, grant := range f.grants() {
		until, known := latest[grant.lasting()]
		if !known || grant.Until.IsZero() || expired(until, grant.Until) {
			latest[grant.lasting()] = grant.Until
		}
	}
	return latest
}
