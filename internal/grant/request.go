// Package grant changes who may touch what, and says what the grants come to. Start with [Prepare] or [Review].
package grant

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/grants"
)

// Request is one edit of the grants. Its paths are as a shell gives them.
type Request struct {
	// Agent is empty when Never is given.
	Agent                          string
	Read, Write, MayAsk, Never     []string
	Network, Host, RequireApproval bool
	// Keep gives a new entry what its agent had by having none.
	Keep bool
	// For is how long the grants last; zero for good.
	For time.Duration
	// Remove takes the grants away. With none it removes the entry.
	Remove bool
	// LeaveConfig declines every change to OpenClaw's config.
	LeaveConfig bool
}

// edit is a request in the file's own terms.
type edit struct {
	agent        string
	grants       []grants.Grant
	keep, remove bool
}

func (r Request) edit(state statedir.State, now time.Time) (edit, error) {
	e := edit{agent: r.Agent, keep: r.Keep, remove: r.Remove}
	var until time.Time
	if r.For > 0 {
		until = now.Add(r.For)
	}
	if slices.Contains(slices.Concat(r.Read, r.Write, r.Never), "") {
		return edit{}, errors.New("a path is empty")
	}
	for _, path := range r.Read {
		e.add(grants.KindRead, spell(state, path), until)
	}
	for _, path := range r.Write {
		e.add(grants.KindWrite, spell(state, path), until)
	}
	for _, path := range r.Never {
		e.add(grants.KindNever, spell(state, path), until)
	}
	for _, agent := range r.MayAsk {
		e.add(grants.KindMayAsk, agent, until)
	}
	if r.Network {
		e.add(grants.KindNetwork, "", until)
	}
	if r.Host {
		e.add(grants.KindHost, "", until)
	}
	if r.For > 0 && len(e.grants) == 0 {
		return edit{}, errors.New("--for needs something that can expire, such as --read")
	}
	if r.RequireApproval {
		e.add(grants.KindRequireApproval, "", time.Time{})
	}
	return e, nil
}

func (e *edit) add(kind grants.Kind, value string, until time.Time) {
	e.grants = append(e.grants, grants.Grant{Agent: e.agent, Kind: kind, Value: value, Until: until})
}

// spell leaves a ~ that the shell has not expanded to the file, which knows which ones it takes.
func spell(state statedir.State, path string) string {
	switch {
	case strings.HasPrefix(path, "~"):
		return path
	case filepath.IsAbs(path):
		return grants.Spell(state, filepath.Clean(path))
	}
	return grants.Spell(state, filepath.Join(state.WorkDir, path))
}

// id is empty for an edit of never.
func (e edit) id() string {
	if e.agent == "" {
		return ""
	}
	return ident.NormalizeAgentID(e.agent)
}

// concerns reports whether the edit can change what an agent has by itself.
func (e edit) concerns(agent string) bool { return e.agent == "" || e.id() == agent }

func (e edit) removesEntry() bool { return e.remove && len(e.grants) == 0 }

// draft makes the edit to the file's text as it is now. The notes say what it found to be done already.
func (e edit) draft(state statedir.State, roster []string) (draft *grants.Draft, notes []string, err error) {
	draft, err = grants.Open(state, roster)
	if err != nil {
		return nil, nil, err
	}
	switch {
	case e.removesEntry():
		notes, err = e.takeEntry(draft)
	case e.remove:
		notes, err = e.take(draft, roster)
	default:
		notes, err = e.give(draft)
	}
	if err != nil {
		return nil, nil, err
	}
	before, after := draft.Before().Mistakes, draft.After().Mistakes
	if len(after) > 0 && len(after) >= len(before) {
		return nil, nil, fmt.Errorf("correct the grants file first: %s", draft.Before().Problem())
	}
	return draft, notes, nil
}

func (e edit) give(draft *grants.Draft) (notes []string, err error) {
	given := e.grants
	if e.agent != "" {
		isNew, err := draft.AddEntry(e.agent)
		if err != nil {
			return nil, err
		}
		if isNew && e.keep {
			given = append(e.wholeHost(), given...)
		}
	}
	for _, grant := range given {
		outcome, err := draft.Add(grant)
		if err != nil {
			return nil, err
		}
		switch outcome {
		case grants.Lasting:
			notes = append(notes, Describe(grant)+" is in the file with no expiry, and stays so")
		case grants.Shortened:
			notes = append(notes, Describe(grant)+" is in the file with a later expiry, which this brings forward")
		}
	}
	if draft.Changed() && draft.DropExpired(e.agent, time.Now()) {
		notes = append(notes, "the edit also takes out the items beside it that have expired")
	}
	return notes, nil
}

// wholeHost is what an agent with no entry has, as far as an entry can say it.
func (e edit) wholeHost() []grants.Grant {
	return []grants.Grant{
		{Agent: e.agent, Kind: grants.KindWrite, Value: "/"}, {Agent: e.agent, Kind: grants.KindNetwork},
	}
}

func (e edit) take(draft *grants.Draft, roster []string) (notes []string, err error) {
	_, listed := draft.Before().Agents[e.id()]
	if e.agent != "" && !listed && !slices.Contains(roster, e.id()) {
		return nil, config.UnknownAgent(e.agent, roster)
	}
	for _, grant := range e.grants {
		found, err := draft.Remove(grant)
		if err != nil {
			return nil, err
		}
		if !found {
			notes = append(notes, Describe(grant)+" is not in the file, so it was not taken away; "+
				"any other grant that covers it still holds")
		}
	}
	return notes, nil
}

func (e edit) takeEntry(draft *grants.Draft) (notes []string, err error) {
	found, err := draft.RemoveEntry(e.agent)
	if err == nil && !found {
		notes = append(notes, "agent "+e.agent+" has no entry")
	}
	return notes, err
}

// Describe words a grant without its expiry, by the file's keys: "web: read /srv/lib".
func Describe(g grants.Grant) string {
	words := strings.TrimSuffix(string(g.Kind)+" "+g.Value, " ")
	if g.Agent == "" {
		return words
	}
	return g.Agent + ": " + words
}
