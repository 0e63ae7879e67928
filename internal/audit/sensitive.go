package audit

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// These go beyond what OpenClaw keeps out of binds.
var (
	moreCredentials = []string{
		".kube", ".azure", ".git-credentials", ".npmrc", ".pypirc", ".password-store", "Library/Keychains",
	}
	moreSystem = []string{
		"/bin", "/sbin", "/lib", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/local/bin", "/var/spool/cron",
	}
)

func sensitive(kind, path string) input.AuditSensitivePath {
	what := map[string]string{
		"home": "a home folder", "credentials": "credentials", "system": "a system folder", "socket": "an engine socket",
	}
	item := input.AuditSensitivePath{Path: path, Kind: kind, What: what[kind]}
	if kind == "home" {
		item.Except = []string{path}
	}
	return item
}

// sensitivePaths lists each path once, under the first kind that fits it.
func sensitivePaths(inst *openclaw.Installation, look *facts.Look) []input.AuditSensitivePath {
	var items []input.AuditSensitivePath
	add := func(kind, what string, paths ...string) {
		for _, path := range paths {
			item := sensitive(kind, filepath.ToSlash(path))
			item.What = cmp.Or(what, item.What)
			if stateDir := look.Paths.Canon(inst.State.Dir); hostpath.ContainsSlashed(item.Path, stateDir) {
				item.Except = append(item.Except, stateDir)
			}
			if !slices.ContainsFunc(items, func(other input.AuditSensitivePath) bool { return other.Path == item.Path }) {
				items = append(items, item)
			}
		}
	}
	state := inst.State
	homes := slices.DeleteFunc([]string{state.UserHome, state.Home, "/root"}, func(home string) bool { return home == "" })
	homes = slices.Compact(homes)
	for _, home := range append(homes, "/home", "/Users") {
		add("home", "", hostpath.Canon(home))
	}
	for _, socket := range look.Containers.Sockets() {
		add("socket", "", look.Canon(socket))
	}
	for _, item := range look.Guard.Host().Protected {
		kind := "openclaw"
		if slices.Contains(look.Guard.Host().Except, input.Exception{Path: item.Path, Folder: item.Path}) {
			kind = "home" // like a home, it has ordinary subfolders
		}
		add(kind, item.What, item.Path)
	}
	// The gate names nothing while the config does not load.
	add("openclaw", "OpenClaw's config", look.Canon(state.ConfigPath))
	add("openclaw", "a state database", look.Canon(state.Path(statedir.BoardDB)))
	add("openclaw", "the plugins that the Gateway loads", look.Canon(state.Path("extensions")))
	add("credentials", "", look.Canon(state.Path("credentials")), look.Canon(state.Path("identity")))
	for _, path := range hostpath.Blocked() {
		if strings.HasSuffix(path, ".sock") {
			add("socket", "", path)
		}
		add("system", "", path)
	}
	for _, path := range moreSystem {
		add("system", "", hostpath.Canon(path))
	}
	add("credentials", "", hostpath.Blocked(homes...)...)
	for _, home := range homes {
		for _, name := range moreCredentials {
			add("credentials", "", hostpath.Canon(filepath.Join(home, name)))
		}
	}
	for _, file := range look.Checkouts.UserFiles() {
		add("credentials", file.What, look.Canon(file.Path))
	}
	add("credentials", "", workspaceCredentials(inst.Config)...)
	return items
}

// workspaceCredentials lists the credentials that lie at the top of an agent's workspace.
func workspaceCredentials(cfg *config.Config) (paths []string) {
	if cfg == nil {
		return nil
	}
	for _, agent := range cfg.Roster {
		for _, name := range slices.Concat(hostpath.CredentialFolders, []string{".git-credentials"}) {
			path := filepath.Join(hostpath.Canon(agent.Workspace), name)
			if _, err := os.Lstat(path); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
