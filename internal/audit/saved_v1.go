package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/input"
)

// A report of version 1 has words where a later one has kinds. This file is the only place that reads them.

// v1Links is how version 1 kept the graph.
type v1Links struct {
	Starts []struct {
		Holders []Subject    `json:"holders"`
		Steps   []input.Step `json:"steps"`
	} `json:"starts"`
	Hubs map[string]struct {
		Paths map[string]bool `json:"paths"` // whether each can be written
		Steps []input.Step    `json:"steps"`
	} `json:"hubs"`
}

var (
	// v1FirstKinds are all that a report without routes looked for.
	v1FirstKinds = []string{
		"agent_workspace", "bind", "board_default", "card_folder", "card_root", "card_worktree", "elevated",
		"elevated_for_senders", "exec_host", "host_tools", "mount", "no_sandbox", "unrestricted", "workspace",
	}
	v1LaterKinds = []string{
		"code_mode", "cwd", "gateway", "host_browser", "job", "memory", "new_card_folder", "runtime", "schedule",
		"session_override", "skills", "spawn_elsewhere", "unclassified",
	}
	// v1Vias has the words with which the via of each kind begins.
	v1Vias = map[string]string{
		"workspace": "workspace", "agent's workspace": "agent_workspace", "worktree": "card_worktree",
		"authority": "card_root", "unrestricted authority": "unrestricted", "board default": "board_default",
		"bind": "bind", "mount": "mount", "cwd": "cwd", "memory": "memory", "skills": "skills",
		"no sandbox": "no_sandbox", "elevated commands": "elevated", "host commands": "exec_host",
		"host tools": "host_tools", "the host's browser": "host_browser", "scheduled commands": "schedule",
		"the scheduled command ": "job", "runtime ": "runtime", "Code Mode in Node": "code_mode",
		"the overrides of session ": "session_override", "sessions_spawn in another folder": "spawn_elsewhere",
		"the folder of a new card": "new_card_folder", "the Gateway's own process": "gateway",
		"the mount at ": aliasKind, "the hard link ": aliasKind,
	}
	// v1Hubs has the kind of step that leads to a hub, by the first word of its name.
	v1Hubs = map[string]string{
		"sessions": "send", "spawn": "spawn", "cards": "card_text", "done": "reopen", "finished": "finished_card",
		"reassign": "reassign", "work": "new_card", "instructions": "instructions", "skills": "skills",
		"gateway": "host_code",
	}
)

// fromV1 gives a report of version 1 its kinds and its graph.
func (r *Result) fromV1(links v1Links) {
	r.Evidence.Kinds = v1Kinds(r.Evidence)
	named := map[Subject]Access{}
	for _, a := range r.Access {
		named[a.Holder.Identity()] = a
	}
	kindBy := map[string]string{}
	for _, start := range links.Starts {
		n := graph.Node{Steps: v1Steps(start.Steps)}
		for _, holder := range start.Holders {
			n.Holders, n.Agent = append(n.Holders, cmp.Or(named[holder].Holder, holder)), named[holder].Agent
		}
		for _, step := range n.Steps {
			kindBy[step.By] = cmp.Or(kindBy[step.By], step.Kind)
		}
		r.Graph = append(r.Graph, n)
	}
	// It did not say which member of a hub has which path, so one node stands for them all.
	for _, name := range slices.Sorted(maps.Keys(links.Hubs)) {
		hub := links.Hubs[name]
		n := graph.Node{
			Holders: []Subject{{Kind: "hub", ID: name}}, Relay: true, Hears: []string{name}, Steps: v1Steps(hub.Steps),
		}
		for _, path := range slices.Sorted(maps.Keys(hub.Paths)) {
			n.Paths = append(n.Paths, graph.HeldPath{Path: path, Writable: hub.Paths[path], Via: "another holder"})
		}
		r.Graph = append(r.Graph, n)
	}
	for i := range r.Access {
		typeV1Access(&r.Access[i], kindBy)
	}
}

func v1Kinds(e Evidence) Kinds {
	if e.Routes == "" {
		return Kinds{Paths: v1FirstKinds, Steps: []string{}}
	}
	kinds := Kinds{Paths: slices.Concat(v1FirstKinds, v1LaterKinds), Steps: slices.Sorted(maps.Values(v1Hubs))}
	if e.Path != "" {
		kinds.Paths = append(kinds.Paths, aliasKind)
	}
	return kinds
}

func v1Steps(steps []input.Step) []input.Step {
	for i, step := range steps {
		word, _, _ := strings.Cut(step.Hub, " ")
		steps[i].Kind, steps[i].By = v1Hubs[word], cmp.Or(step.By, v1Hubs[word])
	}
	return steps
}

func typeV1Access(a *Access, kindBy map[string]string) {
	via, holder := a.Via, a.Holder
	for i, step := range a.Route {
		a.Route[i].Kind, holder = kindBy[step.By], step.To
	}
	if len(a.Route) > 0 {
		via = strings.TrimPrefix(via, a.Route[0].By+", then ")
		a.EndVia = via
	}
	a.Kind, a.UpperBound = "unclassified", strings.HasSuffix(via, "(upper bound)")
	for words, kind := range v1Vias {
		if strings.HasPrefix(via, words) {
			a.Kind = kind
		}
	}
	if a.Kind == "workspace" && holder.Kind == "card" {
		a.Kind = "card_folder"
	}
}
