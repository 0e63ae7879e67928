// Package ident spells the ids of agents, sessions, models and runtimes as OpenClaw does.
package ident

import (
	"cmp"
	"regexp"
	"strings"
)

// Fold spells an id as OpenClaw compares it: trimmed, and in lower case.
func Fold(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// Blank reports whether OpenClaw takes a name or a path as not given.
func Blank(name string) bool { return strings.TrimSpace(name) == "" }

const (
	// MainAgent is the one agent of a config that lists none.
	MainAgent = "main"
	// MaxAgentID is the length at which an agent's id is cut off.
	MaxAgentID = 64
	// PluginID is the id of remit's plugin in OpenClaw's config.
	PluginID = "remit"
)

var (
	soundID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	notInID = regexp.MustCompile(`[^a-z0-9_-]+`)
)

// NormalizeAgentID returns the id under which OpenClaw knows an agent. No id at all is "main".
func NormalizeAgentID(id string) string {
	id = Fold(strings.ReplaceAll(id, "İ", "i\u0307")) // as JavaScript lowers it
	if len(id) <= MaxAgentID && soundID.MatchString(id) {
		return id
	}
	id = strings.Trim(notInID.ReplaceAllString(id, "-"), "-")
	return cmp.Or(id[:min(len(id), MaxAgentID)], MainAgent)
}
