package facts

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// Where a Linux system keeps its programs and their settings.
var systemFolders = []string{
	"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store", "/gnu/store",
	"/run/current-system", "/etc/resolv.conf",
}

// What root, or a group that the user is in, could read there.
var systemSecrets = []string{
	"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/security/opasswd", "/etc/sudoers",
	"/etc/sudoers.d", "/etc/ssh/ssh_host_*_key", "/etc/ssl/private", "/etc/pki/tls/private", "/etc/letsencrypt",
	"/etc/wireguard", "/etc/openvpn", "/etc/NetworkManager/system-connections", "/etc/netplan", "/etc/krb5.keytab",
	"/etc/apt/auth.conf", "/etc/apt/auth.conf.d", "/etc/credstore", "/etc/kubernetes", "/etc/rancher",
	// A service's environment, and so the Gateway's secrets, may be set in these.
	"/etc/environment", "/etc/environment.d", "/etc/systemd", "/etc/default/openclaw*", "/etc/openclaw*",
}

// Walls gathers the facts of a session's sandbox. An agent that is not on remit's back end is taken as if it were.
func (l *Look) Walls(access input.Access, own input.SessionFolders) input.WallFacts {
	sandbox := &access.Agent.Sandbox
	access.Gateway.Grants = l.Grants.always()
	if !sandbox.OnKernel() {
		access.Gateway.Grants.LooseLinks = l.Grants.looseLinks(access.Agent.ID)
	}
	if sandbox.Backend != input.OwnBackend {
		sandbox.Backend, sandbox.WorkspaceAccess = input.OwnBackend, "rw"
	}
	copies := l.Canon(l.inst.Config.Agent(access.Agent.ID).Sandbox.WorkspaceRoot)
	inCopy := own.Work != copies && own.Work != access.Agent.Workspace.Path && hostpath.ContainsSlashed(copies, own.Work)
	if inCopy && sandbox.WorkspaceAccess == "rw" {
		sandbox.WorkspaceAccess = "ro" // as OpenClaw has it for a guest's session
	}
	in := input.WallFacts{Access: access, Own: own, WorksInCopy: inCopy, System: l.system.get(struct{}{}, l.systemFacts)}
	in.GitFiles = l.GitFiles(in)
	return in
}

// GitFiles searches again, each time, the folders that a session may be able to write. It is safe for concurrent use.
func (l *Look) GitFiles(in input.WallFacts) (files []input.GitFile) {
	roots := []string{in.Own.Work}
	for _, place := range append([]input.AuditPlace{in.Agent.Workspace, in.Agent.Cwd}, in.Agent.Grants.Write...) {
		roots = append(roots, place.Path)
	}
	slices.Sort(roots[1:])
	roots = slices.DeleteFunc(slices.Compact(roots), func(root string) bool { return root == "" })
	guards := l.Checkouts.user().Guards(roots)
	for _, path := range slices.Sorted(maps.Keys(guards)) {
		files = append(files, input.GitFile{Path: filepath.ToSlash(path), Folder: guards[path]})
	}
	return files
}

func (l *Look) systemFacts() (system input.SystemFolders) {
	for _, path := range slices.Concat(systemFolders, packagesInOpt(l.inst.Env()["PATH"])) {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue
		}
		if target != path {
			system.Links = append(system.Links, input.Alias{Path: path, Target: target})
		}
		if !slices.ContainsFunc(system.Paths, func(known string) bool { return hostpath.Contains(known, target) }) {
			system.Paths = append(system.Paths, target)
		}
	}
	for _, pattern := range systemSecrets {
		paths, _ := filepath.Glob(pattern) // the patterns are sound
		for _, path := range paths {
			if file, err := os.Open(path); err == nil {
				system.Secrets = append(system.Secrets, l.Canon(path))
				_ = file.Close()
			}
		}
	}
	return system
}

// packagesInOpt gives the folders in /opt whose programs are on a PATH. The rest of /opt may hold anything.
func packagesInOpt(pathList string) (folders []string) {
	for _, folder := range filepath.SplitList(pathList) {
		if rest, ok := strings.CutPrefix(filepath.Clean(folder), "/opt/"); ok {
			name, _, _ := strings.Cut(rest, "/")
			folders = append(folders, "/opt/"+name)
		}
	}
	return folders
}
