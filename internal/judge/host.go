package judge

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/rulefiles"
	"github.com/remit/remit/policy"
)

func (j *Judge) hostFacts() policy.Host {
	var host policy.Host
	state := j.inst.State
	for _, path := range hostpath.Blocked(state.UserHome, state.Home) {
		host.Blocked = append(host.Blocked, filepath.ToSlash(path))
	}
	protect := func(what string, paths ...string) {
		for _, path := range paths {
			host.Protected = append(host.Protected, policy.ProtectedPath{Path: j.Canon(path), What: what})
			for _, link := range symlinksOnTheWay(path, maxSymlinks) {
				host.Protected = append(host.Protected, policy.ProtectedPath{Path: filepath.ToSlash(link), What: "a symlink to " + what})
			}
		}
	}
	protect("OpenClaw's config", j.inst.Config.Files...)
	protect("a state database", j.inst.Databases()...)
	protect("remit's own files", state.Path(openclaw.RemitDir))
	for _, rule := range j.rules.Sources() {
		// A rule may be a symlink to anywhere.
		if path := state.Path(rulefiles.Dir, rule); !hostpath.Contains(hostpath.Canon(state.Path(openclaw.RemitDir)), hostpath.Canon(path)) {
			protect("a rule of the operator's", path)
		}
	}
	if binary := j.inst.Config.GatePlugin().Binary; binary != "" {
		protect("the plugin's binary", state.Resolve(binary))
	}
	if socket, ok := strings.CutPrefix(j.engine.Endpoint(), "unix://"); ok {
		protect("the engine's socket", socket)
	}
	return host
}

const maxSymlinks = 40 // as many as Linux follows

// symlinksOnTheWay lists where the symlinks lie through which path is reached. Whoever can replace
// one of them chooses what the path means.
func symlinksOnTheWay(path string, budget int) []string {
	var links []string
	for ; path != filepath.Dir(path) && len(links) < budget; path = filepath.Dir(path) {
		target, err := os.Readlink(path)
		if err != nil {
			continue
		}
		folder := hostpath.Canon(filepath.Dir(path))
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		links = append(links, filepath.Join(folder, filepath.Base(path)))
		links = append(links, symlinksOnTheWay(filepath.Clean(target), budget-len(links))...)
	}
	return links
}
