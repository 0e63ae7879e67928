package statedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
)

// ErrForeign is returned by [State.CheckOwn].
var ErrForeign = errors.New("no state directory")

var (
	// stateMarks are what only a state directory holds, as patterns.
	stateMarks = []string{
		"openclaw.json", "clawdbot.json", "openclaw.json.bak*", "openclaw.json.last-good", "openclaw.json.clobbered.*",
		"plugin-state", "plugins/workboard", "identity/device.json", "exec-approvals.json", "state/.new-*",
		"agents/*/agent/openclaw-agent.sqlite", "agents/*/agent/auth-profiles.json", "agents/*/sessions/sessions.json",
		"logs/config-audit.jsonl", "logs/config-health.json",
		RemitDir + "/backups", RemitDir + "/decisions.*", RemitDir + "/config-copies", RemitDir + "/policy/*.rego",
	}
	// stateHints are found in a home or a project too, so they count only among usualNames.
	stateHints = []string{
		"agents/*/agent", "agents/*/sessions", "tmp/openclaw*", "workspace*/AGENTS.md", "logs/config-*",
		"credentials/*.json", "cron/jobs.json", "sessions/sessions.json", "openclaw.json.lock",
	}
	// usualNames are what lies at the top of a state directory.
	usualNames = []string{
		"agents", "browser", "cache", "canvas", "completions", "credentials", "cron", "delivery-queue", "devices",
		"extensions", "flows", "hooks", "identity", "locks", "logs", "media", "memory", "npm", "openclaw.json.*",
		"plugin-*", "plugins", "sandbox*", "sessions", "skills", "state", "subagents", "tasks", "tmp", "tools",
		"update-check.json", "workspace*", ".git", ".gitignore",
	}
	// litter lies in any folder, or is put into a new state directory before OpenClaw first runs.
	litter = []string{".DS_Store", "lost+found", "Thumbs.db", "desktop.ini", ".env", ".gitkeep", ".keep"}
)

// CheckOwn refuses a folder that has other things in it, and nothing that only a state directory has. Every writer
// asks it first.
func (s State) CheckOwn() error {
	_, err := os.Stat(s.ConfigPath)
	hasConfig := !errors.Is(err, fs.ErrNotExist)
	way := s.wayToConfig()
	if hasConfig && len(way) == 1 {
		return nil
	}
	entries, _ := os.ReadDir(s.Dir) // whoever reads it next says why that fails
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		// A hidden folder with the config in it is the state directory itself, seen from the home.
		holdsConfig := hasConfig && len(way) > 0 && entry.Name() == way[0] && !strings.HasPrefix(way[0], ".")
		return holdsConfig || s.saysNothing(entry)
	})
	if len(entries) == 0 || s.holdsAny(slices.Concat(stateMarks, WritableDBs)) {
		return nil
	}
	if !slices.ContainsFunc(entries, isUnusual) && (hasConfig || s.holdsAny(stateHints)) {
		return nil
	}
	return fmt.Errorf("%s is %w: it holds nothing of OpenClaw's. Name yours with --state-dir or --profile",
		s.Dir, ErrForeign)
}

// wayToConfig has the names that lead from the state directory to the config. It is nil for a config elsewhere.
func (s State) wayToConfig() []string {
	folder, err := filepath.Rel(hostpath.Canon(s.Dir), hostpath.Canon(filepath.Dir(s.ConfigPath)))
	if err != nil || !filepath.IsLocal(folder) {
		return nil
	}
	return strings.Split(filepath.Join(folder, filepath.Base(s.ConfigPath)), string(filepath.Separator))
}

func (s State) holdsAny(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(s.Dir), strings.Replace(pattern, ".sqlite", ".sqlite*", 1))
		return len(found) > 0
	})
}

func isUnusual(entry fs.DirEntry) bool {
	return !slices.ContainsFunc(usualNames, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, entry.Name()) // the patterns are sound
		return matches
	})
}

// saysNothing is also true of what remit itself has made, or is just making, in an empty state directory.
func (s State) saysNothing(entry fs.DirEntry) bool {
	switch name := entry.Name(); name {
	case RemitDir:
		return entry.IsDir()
	case "plugins", "state", "tmp":
		inside, err := os.ReadDir(s.Path(name))
		return err == nil && len(inside) == 0
	default:
		return slices.Contains(litter, name) || strings.HasPrefix(name, ".remit-")
	}
}
