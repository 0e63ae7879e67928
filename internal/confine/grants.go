package confine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/exempt"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store/grants"
)

// maxAttempts bounds the races with other writers of the grants.
const maxAttempts = 100

func openGrants(s *site) (*grants.Draft, error) {
	draft, err := grants.Open(s.State, s.AgentIDs())
	if err == nil && len(draft.Before().Mistakes) > 0 {
		return nil, fmt.Errorf("correct the grants file first: %s", draft.Before().Problem())
	}
	return draft, err
}

// grantsFor lists the edits that let an agent keep what it has. An entry that binds it says that already.
func (p *Plan) grantsFor(s *site, subject *Agent) (changes []grants.Difference) {
	id := subject.ID
	if earlier := s.record.Agents[id]; earlier.Unfinished && s.isConfined(id) {
		return earlier.Grants
	}
	give := func(kind grants.Kind, value string, until time.Time) {
		changes = append(changes, grants.Difference{Grant: grants.Grant{Agent: id, Kind: kind, Value: value, Until: until}})
	}
	agent := s.Config.Agent(id)
	entry, listed := p.grants.Before().At(time.Now()).Agents[id]
	if !listed {
		give(grants.KindEntry, "", time.Time{})
	}
	if entry.Host.On {
		changes = append(changes, grants.Difference{Grant: grants.Grant{Agent: id, Kind: grants.KindHost}, Removed: true})
	}
	// Any entry gives an agent its cwd, which the sandbox's settings take away.
	if cwd := s.ownCwd(agent); cwd != "" && agent.Sandbox.Mode != "all" && !hostpath.Contains(agent.Workspace, cwd) {
		give(grants.KindWrite, cwd, time.Time{})
	}
	if listed && !entry.Host.On {
		return changes
	}
	if subject.had.Network {
		give(grants.KindNetwork, "", entry.Host.Until)
	}
	for _, bind := range subject.had.Binds {
		kind := grants.KindRead
		if bind.Writable {
			kind = grants.KindWrite
		}
		give(kind, bind.Path, entry.Host.Until)
	}
	return changes
}

func edit(s *site, draft *grants.Draft, changes []grants.Difference) (err error) {
	for _, change := range changes {
		if change.Kind == grants.KindRead || change.Kind == grants.KindWrite {
			change.Value = grants.Spell(s.State, change.Value)
		}
		switch {
		case change.Kind == grants.KindEntry && change.Removed:
			_, err = draft.RemoveEntry(change.Agent)
		case change.Kind == grants.KindEntry:
			_, err = draft.AddEntry(change.Agent)
		case change.Removed:
			_, err = draft.Remove(change.Grant)
		default:
			_, err = draft.Add(change.Grant)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func textOf(file string, draft *grants.Draft) map[string]string {
	if draft == nil || !draft.Changed() {
		return nil
	}
	return map[string]string{file: draft.Text()}
}

func statements(file grants.File) []grants.Difference { return grants.Diff(grants.File{}, file) }

func ofAgent(all []grants.Difference, id string) []grants.Difference {
	return slices.DeleteFunc(slices.Clone(all), func(change grants.Difference) bool { return change.Agent != id })
}

func sameStatement(a, b grants.Difference) bool {
	return a.Agent == b.Agent && a.Kind == b.Kind && a.Value == b.Value && a.Until.Equal(b.Until) && a.Removed == b.Removed
}

// within reports whether all of some statements are among others.
func within(some, others []grants.Difference) bool {
	return !slices.ContainsFunc(some, func(one grants.Difference) bool {
		return !slices.ContainsFunc(others, func(other grants.Difference) bool { return sameStatement(one, other) })
	})
}

// saveGrants drafts anew for as long as other edits come between, and saves nothing that was not shown.
func saveGrants(
	ctx context.Context, how string, shown []grants.Difference, redraft func() (*grants.Draft, error),
) error {
	for range maxAttempts {
		draft, err := redraft()
		if err != nil || draft == nil {
			return err
		}
		if !within(grants.Diff(draft.Before(), draft.After()), shown) {
			break
		}
		err = draft.Save(ctx, grants.Author{How: how})
		if !errors.Is(err, grants.ErrChanged) {
			return err
		}
	}
	return grants.ErrChanged
}

// tellPlugin spares the plugin from finding out by itself who is bound.
func tellPlugin(ctx context.Context, where grant.Where) (notes []string) {
	s, err := open(ctx, where)
	if err == nil {
		defer s.Close()
		err = exempt.Refresh(ctx, s.Installation)
	}
	if err != nil {
		return []string{"the plugin will learn by itself who is bound: " + err.Error()}
	}
	return nil
}
