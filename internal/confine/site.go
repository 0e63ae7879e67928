package confine

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/confined"
	"github.com/remit/remit/policy"
)

const prospectsQuestion = "grant.prospects"

// Request names some agents, or all.
type Request struct {
	Agents []string
	All    bool
}

// among gives the ids that a request means, each once.
func (r Request) among(known []string) (ids []string, err error) {
	if r.All {
		return known, nil
	}
	for _, name := range r.Agents {
		id := ident.Fold(name)
		if !slices.Contains(known, id) {
			return nil, config.UnknownAgent(name, known)
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// site is an installation whose config loads, with the record of what has been confined in it.
type site struct {
	*openclaw.Installation
	where  grant.Where
	record confined.Record
}

func open(ctx context.Context, where grant.Where) (*site, error) {
	inst, err := openclaw.Open(ctx, where.Location, "")
	if err != nil {
		return nil, err
	}
	s := &site{Installation: inst, where: where}
	if err := s.load(); err != nil {
		inst.Close()
		return nil, err
	}
	return s, nil
}

func (s *site) load() (err error) {
	if s.ConfigErr != nil {
		return fmt.Errorf("correct OpenClaw's config first, which names the agents: %w", s.ConfigErr)
	}
	if err := s.State.CheckOwn(); err != nil {
		return err
	}
	s.record, err = confined.Read(s.State)
	return err
}

func (s *site) isConfined(id string) bool { return slices.Contains(s.Config.Confined(), id) }

// reloads reports whether a running Gateway takes up a change to an agent's settings by itself.
func (s *site) reloads() bool {
	return s.Config.Value(configdoc.Key{"gateway", "reload", "mode"}) != "off"
}

// entryKey is where an agent's own settings are written. The implicit agent gets an entry, since one that is added
// later would inherit the defaults. In a list, that entry has yet to be given its id.
func (s *site) entryKey(id string) (key configdoc.Key, needsID bool) {
	written := s.Config.Agent(id).Key
	switch {
	case written != nil:
		return written, false
	case s.Release.KeyedRoster && s.Config.Root.Get("agents", "list") == nil:
		return configdoc.Key{"agents", "entries", id}, false
	}
	return configdoc.Key{"agents", "list", 0}, true
}

// prospect is the model's answer on one agent.
type prospect struct {
	// Tools are those of its main session, and ChatTools those of any other.
	Tools     []string `json:"tools"`
	ChatTools []string `json:"chatTools"`
	// OptionalTools leave out those that OpenClaw gives to every worker, which a denial would take from it too.
	OptionalTools []string `json:"optionalTools"`
	// Lost says why remit refuses each of some tools in its sandbox. No grant gives the Unboundable among them back.
	Lost          map[string]string `json:"lost"`
	Unboundable   []string          `json:"unboundable"`
	SandboxDenies []string          `json:"sandboxDenies"`
	// Ways are the kinds of path by which a command could leave its sandbox.
	Ways         []string           `json:"ways"`
	HostRuntimes []input.Runtime    `json:"hostRuntimes"`
	Network      bool               `json:"network"`
	Binds        []input.NeededPath `json:"binds"`
}

func (s *site) prospects(ctx context.Context, ids []string) (map[string]prospect, error) {
	look, err := facts.NewLook(s.Installation, facts.Options{PathMap: s.where.PathMap})
	if err != nil {
		return nil, err
	}
	defer look.Close()
	asked := grant.ModelFacts{Gateway: look.Gateway()}
	asked.Gateway.Providers = slices.Concat(asked.Gateway.Providers, look.UnaskedProviders())
	for _, id := range ids {
		asked.Agents = append(asked.Agents, look.Agent(s.Config.Agent(id)))
	}
	return policy.Ask[map[string]prospect](ctx, prospectsQuestion, asked)
}
