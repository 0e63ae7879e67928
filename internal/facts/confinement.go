package facts

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/policy"
)

// embeddedRuntimes are those that OpenClaw picks by itself, and may then note in a session.
var embeddedRuntimes = []string{"openclaw", "codex"}

// Confinement gives all that decides what a card's worker can get at. It takes whole structs and removes what does not
// count, so that a fact which is added to one of them is covered from then on.
func (a *Approvals) Confinement(ctx context.Context, card board.WorkOrder) approval.Confinement {
	cfg := a.inst.Config
	if cfg == nil {
		return approval.Confinement{}
	}
	agent := cfg.Agent(cmp.Or(strings.TrimSpace(card.AgentID), cfg.UnassignedAgent))
	portable := a.portable.get(struct{}{}, cfg.Portable)

	in := input.Gate{Session: input.Session{Key: ident.WorkerSessionKey(card.AgentID, card.Board, card.ID)}}
	session := a.agents.addWorkerFacts(ctx, &in, agent)
	in.Session.Key, in.Agent.Workspace, in.Agent.ID = "", "", ""
	in.Agent.WorkspaceLinked = false // links has that
	stored := struct {
		input.Session
		Permission string
	}{in.Session, session.Permission}
	models := a.byModel(agent, session, a.agents.model)
	in.Session, in.Tools, in.Runtimes, in.CodeMode = input.Session{}, input.Tools{}, nil, input.CodeMode{}

	settings := portable.Agent(agent.ID)
	beyond := portable.BeyondWorkspace(settings)
	beyond.SideRuntimes = nil // no worker runs in those
	settings.Sandbox, settings.SessionSandbox = settings.Sandbox.WithoutSecrets(), config.Sandbox{}
	settings.Key, settings.Ambient, settings.Model, settings.Tools = nil, nil, "", config.Tools{}
	peerMessages, peers := cfg.PeerMessages()
	links := a.links(card, agent)

	current := approval.Confinement{Parts: map[string]string{
		"the agent's workspace or sandbox": canonical(in, settings, a.inst.Release.WorkspaceAuthority),
		"where its paths lead":             canonical(links),
		"the worker's session":             canonical(stored),
		"the worker's runtime":             canonical(models.runtimes),
		"the worker's tools": canonical(models.tools, cfg.WorkspaceOnly(agent), beyond, portable.SkillFolders(),
			cfg.Plugins.Providers(), peerMessages, peers, cfg.Triggers()),
		"other settings in the config": canonical(cfg.OtherSettings(agent)),
	}}
	// An operator who answers a worker's refusal with a grant must not stop that worker by it.
	if !a.running {
		current.Grants = a.grants.bounds(cfg.Agent(workerOf(cfg, card)).ID)
	}
	asConfigured := a.byModel(agent, config.Session{}, "")
	if len(links) == 0 && canonical(stored) == canonical(struct{}{}) &&
		slices.Equal(models.runtimes, asConfigured.runtimes) && slices.Equal(models.tools, asConfigured.tools) {
		current.SettledAt = lastEdit(cfg)
	}
	return current
}

// byModel holds, as sorted sets, what depends on the model. So a run on a model that adds nothing changes nothing.
type byModel struct{ runtimes, tools []string }

func (a *Approvals) byModel(agent config.Agent, session config.Session, startModel string) (sets byModel) {
	cfg := a.inst.Config
	for _, runtime := range cfg.Runtimes(agent, config.Session{}, "") {
		sets.runtimes = append(sets.runtimes, runtime.ID)
	}
	ofRun := slices.Concat(cfg.Runtimes(agent, session, ""), cfg.Runtimes(agent, session, startModel))
	for _, runtime := range ofRun {
		if !slices.Contains(embeddedRuntimes, runtime.ID) {
			sets.runtimes = append(sets.runtimes, runtime.ID)
		}
	}
	for _, model := range append(cfg.Fallbacks(agent), agent.Model, session.Model, startModel) {
		if model != "" {
			sets.tools = append(sets.tools, canonical(a.agents.toolsUnder(agent, session, model).Layers))
		}
	}
	return byModel{sortedSet(sets.runtimes), sortedSet(sets.tools)}
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// links says where each path leads that a symlink sends elsewhere. The way to the state directory or to the home
// does not count for a path of the config, since the approver's may differ from the Gateway's.
func (a *Approvals) links(card board.WorkOrder, agent config.Agent) map[int]string {
	links, count := map[int]string{}, 0
	add := func(paths []string, bases ...string) {
		for _, path := range paths {
			count++
			if path != "" && a.paths.Canon(path) != a.belowBase(path, bases) {
				links[count] = a.paths.Canon(path)
			}
		}
	}
	config, state := a.inst.Config, a.inst.State
	beyond := config.BeyondWorkspace(agent)
	configured := []string{agent.Workspace, agent.Sandbox.WorkspaceRoot, beyond.Cwd}
	add(slices.Concat(configured, beyond.Memory, config.SkillFolders()), state.Dir, state.Home)
	for _, spec := range slices.Concat(agent.Sandbox.Docker.Binds, agent.Sandbox.BrowserBinds) {
		if mount, err := container.ParseBind(spec); err == nil {
			add([]string{a.paths.PathMap.ToGateway(mount.Source)})
		}
	}
	add([]string{a.paths.cardFacts(card).Workspace.Source})
	if card.Access != nil {
		add(card.Access.Roots)
	}
	return links
}

// belowBase is where a path would lead if it had no symlink below the first of the folders that holds it.
func (a *Approvals) belowBase(path string, bases []string) string {
	for _, base := range bases {
		if rest, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(rest) {
			return filepath.ToSlash(filepath.Join(a.paths.Canon(base), rest))
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// lastEdit is zero if there is no config, since nothing says when one was removed.
func lastEdit(cfg *config.Config) (last time.Time) {
	for _, path := range cfg.Files {
		for _, stat := range []func(string) (os.FileInfo, error){os.Stat, os.Lstat} {
			if info, err := stat(path); err == nil && cfg.Found && info.ModTime().After(last) {
				last = info.ModTime()
			}
		}
	}
	return last
}

// canonicalOptions leave out what is empty, so that a new fact voids nothing until it has a value. They also leave
// out where in the config a setting is written, and the order of a layer's tools.
var canonicalOptions = json.JoinOptions(
	json.Deterministic(true), json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true),
	json.WithMarshalers(json.JoinMarshalers(
		json.MarshalFunc(func(policy.Key) ([]byte, error) { return []byte("null"), nil }),
		json.MarshalFunc(func([]input.Written) ([]byte, error) { return []byte("null"), nil }),
		json.MarshalFunc(func(runtime config.Runtime) ([]byte, error) { return marshalTexts([]string{runtime.ID}) }),
		json.MarshalFunc(func(layer input.ToolLayer) ([]byte, error) {
			return marshalTexts([]string{layer.Name}, sortedSet(layer.Allow), sortedSet(layer.Deny))
		}),
	)),
)

func marshalTexts(lists ...[]string) ([]byte, error) {
	return json.Marshal(lists, jsontext.AllowInvalidUTF8(true))
}

// canonical is empty for facts that JSON cannot hold, and an empty part equals no approved one.
func canonical(facts ...any) string {
	text, err := json.Marshal(facts, canonicalOptions)
	if err != nil {
		return ""
	}
	return string(text)
}
