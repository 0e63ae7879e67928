package grant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/gaps"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/grants"
)

// What holds an agent.
const (
	Kernel    = "kernel"
	Container = "container"
	Plugin    = "plugin"
	Nothing   = "nothing"
)

// Agent is what one agent has.
type Agent struct {
	ID     string `json:"id"`
	Listed bool   `json:"listed"`
	Bound  bool   `json:"bound"`
	// InDoubt is true while a mistake in the file refuses its calls. It then has no paths.
	InDoubt bool   `json:"inDoubt"`
	HeldBy  string `json:"heldBy"`
	Paths   []Path `json:"paths"`

	MayAsk          []Timed   `json:"mayAsk"`
	Host            bool      `json:"host"`
	HostUntil       time.Time `json:"hostUntil,omitzero"`
	Network         bool      `json:"network"`
	NetworkUntil    time.Time `json:"networkUntil,omitzero"`
	RequireApproval bool      `json:"requireApproval"`

	confined bool // it is on the back end remit, though that may not hold it
}

// Path is one that an agent's own sessions have, or that it was granted in vain.
type Path struct {
	Path     string    `json:"path"`
	Writable bool      `json:"writable"`
	Kind     string    `json:"kind"`
	Via      string    `json:"via"`
	Until    time.Time `json:"until,omitzero"`
	Except   []string  `json:"except,omitempty"`
	// KeptOutBy is set for a grant that OpenClaw's own settings leave with no effect.
	KeptOutBy string `json:"keptOutBy,omitempty"`
}

func (v *view) agent(id string, has standing) Agent {
	file := v.look.Grants.File()
	entry, listed := file.Agents[id]
	agent := Agent{
		ID: id, Listed: listed, Bound: has.Bound, InDoubt: file.Doubt(id) != "",
		Host: entry.Host.On, HostUntil: entry.Host.Until, Network: entry.Network.On, NetworkUntil: entry.Network.Until,
		RequireApproval: entry.RequireApproval, confined: has.Kernel != "no",
	}
	for _, item := range entry.MayAsk {
		agent.MayAsk = append(agent.MayAsk, Timed{item.Value, item.Until})
	}
	if agent.InDoubt {
		return agent
	}
	reading, writing := v.expiries(slices.Concat(entry.Read, entry.Write)), v.expiries(entry.Write)
	add := func(held input.HeldPath, keptOutBy string) {
		until := reading[held.Path]
		if held.Writable {
			until = writing[held.Path]
		}
		agent.Paths = append(agent.Paths, Path{
			Path: held.Path, Writable: held.Writable, Kind: held.Kind, Via: held.Via, Until: until, Except: held.Except,
			KeptOutBy: keptOutBy,
		})
	}
	for _, held := range distinct(has.Paths) {
		add(held, "")
	}
	for _, idle := range has.Idle {
		add(idle.HeldPath, idle.KeptOutBy)
	}
	slices.SortStableFunc(agent.Paths, func(a, b Path) int {
		return cmp.Or(strings.Compare(a.KeptOutBy, b.KeptOutBy), strings.Compare(a.Path, b.Path))
	})
	return agent
}

// distinct keeps one of the entries that give the same, preferring one that needs no subagent and is no upper bound.
func distinct(paths []input.HeldPath) []input.HeldPath {
	plain := slices.DeleteFunc(slices.Clone(paths), func(held input.HeldPath) bool {
		return held.Delegated || held.UpperBound
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(append(plain, paths...), func(held input.HeldPath) bool {
		gives := fmt.Sprint(held.Path, held.Writable, held.Except)
		repeated := seen[gives]
		seen[gives] = true
		return repeated
	})
}

// expiries says when each path stops being granted. Several items may lead to one.
func (v *view) expiries(items []grants.Item) map[string]time.Time {
	latest := map[string]time.Time{}
	for _, item := range items {
		path := v.look.Canon(item.Value)
		until, known := latest[path]
		if !known || item.Until.IsZero() || !until.IsZero() && item.Until.After(until) {
			latest[path] = item.Until
		}
	}
	return latest
}

func heldBy(agent Agent, has standing, open []gaps.Gap, plugin Enforcement) string {
	leaks := slices.ContainsFunc(open, func(gap gaps.Gap) bool {
		return gap.Agent == agent.ID && gap.Code == "grants.container"
	})
	switch {
	case has.Kernel == "alone" || has.Kernel == "with the plugin" && plugin.Enforced:
		return Kernel
	case has.Contained && !leaks:
		return Container
	case agent.Bound && plugin.Enforced:
		return Plugin
	}
	return Nothing
}
