package grants

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Outcome is what [Draft.Add] did.
type Outcome string

// The outcomes of [Draft.Add].
const (
	Added     Outcome = "added"
	Renewed   Outcome = "renewed"   // its expiry was put off or lifted
	Shortened Outcome = "shortened" // its expiry was brought forward
	Unchanged Outcome = "unchanged"
	Lasting   Outcome = "lasting" // it was given an expiry, but is granted with none, and stays so
)

// Spell writes an absolute path in the home from ~.
func Spell(state statedir.State, path string) string {
	home := newNames(state, nil).home
	below, err := filepath.Rel(home, path)
	if err != nil || !filepath.IsLocal(below) || filepath.Dir(home) == home {
		return path
	}
	return strings.TrimSuffix("~/"+filepath.ToSlash(below), "/.")
}

// Add writes a grant, with its value as it is given, and makes the entry and the list that it needs.
func (d *Draft) Add(grant Grant) (Outcome, error) {
	grant.Until = grant.Until.UTC().Truncate(time.Second)
	if grant.Kind == KindRequireApproval && !grant.Until.IsZero() {
		return "", fmt.Errorf("%s cannot expire", grant.Kind)
	}
	if grant.Kind.isList() {
		if _, err := d.value(grant.Kind, grant.Value, false); err != nil {
			return "", err
		}
	}
	if grant.Kind == KindNever {
		d.start()
	} else if _, err := d.AddEntry(grant.Agent); err != nil {
		return "", err
	}
	present := d.matching(grant)
	switch {
	case len(present) == 0:
		d.insert(grant)
		return Added, nil
	case slices.ContainsFunc(present, func(s statement) bool { return s.until.IsZero() }):
		if grant.Until.IsZero() {
			return Unchanged, nil
		}
		return Lasting, nil
	case !slices.ContainsFunc(present, func(s statement) bool { return !s.until.Equal(grant.Until) }):
		return Unchanged, nil
	}
	for i := range present {
		d.renew(d.matching(grant)[i].at, grant)
	}
	lastedLonger := func(s statement) bool { return !grant.Until.IsZero() && s.until.After(grant.Until) }
	if slices.ContainsFunc(present, lastedLonger) {
		return Shortened, nil
	}
	return Renewed, nil
}

func (k Kind) isList() bool {
	return k == KindRead || k == KindWrite || k == KindMayAsk || k == KindNever
}

// Remove takes a grant out, however it is spelt. The entry stays, since its agent would reach more with none.
func (d *Draft) Remove(grant Grant) (found bool, err error) {
	found = d.removeAll(grant.Agent, grant.Kind, d.matches(grant))
	if !found && grant.Kind.isList() {
		_, err = d.value(grant.Kind, grant.Value, false)
	}
	return found, err
}

// DropExpired takes what has expired out of an agent's entry or, for no agent, out of never. It leaves an item
// that has a comment in it.
func (d *Draft) DropExpired(agent string, now time.Time) (dropped bool) {
	kinds := []Kind{KindRead, KindWrite, KindMayAsk, KindNetwork, KindHost}
	if agent == "" {
		kinds = []Kind{KindNever}
	}
	for _, kind := range kinds {
		dropped = d.removeAll(agent, kind, func(s statement) bool {
			return expired(s.until, now) && !hasComment(s.at)
		}) || dropped
	}
	return dropped
}

// AddEntry gives an agent an empty entry, unless it has one.
func (d *Draft) AddEntry(agent string) (added bool, err error) {
	id, err := d.agent(agent)
	if err != nil {
		return false, err
	}
	d.start()
	if root := d.root(); root.Get(keyAgents) == nil {
		d.text = root.AddSource(d.member(keyAgents, d.emptyAgents()))
	}
	agents, entry := d.root().Get(keyAgents), d.entry(id)
	if !agents.IsObject() || entry != nil && !entry.IsObject() {
		return false, fmt.Errorf("mend this first: %s", d.After().Problem())
	}
	if entry == nil {
		d.text = agents.AddSource(d.member(id, "{}"))
	}
	return entry == nil, nil
}

// Commented reports whether removing an agent's entry would take a comment with it.
func (d *Draft) Commented(agent string) bool {
	entry := d.entry(agent)
	return entry != nil && hasComment(entry)
}

func hasComment(v *json5edit.Value) bool {
	return strings.Contains(v.Source(), "/*") || strings.Contains(v.Source(), "//")
}

// Frame says which of the things that hold an entry are there.
type Frame struct {
	File   bool `json:"file"`
	Agents bool `json:"agents"`
}

// Frame is that of the text as it is now.
func (d *Draft) Frame() Frame {
	return Frame{File: d.found, Agents: d.root() != nil && d.root().Get(keyAgents) != nil}
}

// ShrinkTo takes away what an earlier frame lacked, if nothing is in it. It is the last edit of a draft.
func (d *Draft) ShrinkTo(earlier Frame) {
	if !earlier.Agents && d.Frame().Agents && d.root().Get(keyAgents).Blank() {
		d.text = d.root().Get(keyAgents).Remove()
	}
	d.discard = !earlier.File && d.Changed() && d.text == newFile
}

// RemoveEntry takes an agent's entry out, also that of one which the roster lacks.
func (d *Draft) RemoveEntry(agent string) (found bool, err error) {
	for entry := d.entry(agent); entry != nil; entry = d.entry(agent) {
		d.text, found = entry.Remove(), true
	}
	if !found {
		_, err = d.agent(agent)
	}
	return found, err
}
