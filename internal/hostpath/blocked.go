package hostpath

import (
	"path/filepath"
	"slices"
)

var (
	blockedOnHost = []string{
		"/etc", "/private/etc", "/proc", "/sys", "/dev", "/root", "/boot", "/run", "/var/run", "/private/var/run",
		// Named beside their folders because each is often a symlink to somewhere else.
		"/var/run/docker.sock", "/private/var/run/docker.sock", "/run/docker.sock",
	}
	blockedInHome = []string{".aws", ".cargo", ".config", ".docker", ".gnupg", ".netrc", ".npm", ".ssh"}
)

// Blocked lists, sorted, the paths that OpenClaw lets no bind reach: the system's, and the
// credentials in each home. Each is given as written and in its canonical form.
func Blocked(homes ...string) []string {
	var paths []string
	add := func(path string) { paths = append(paths, filepath.Clean(path), Canon(path)) }
	for _, path := range blockedOnHost {
		add(path)
	}
	for _, home := range homes {
		if home == "" {
			continue
		}
		canonical := Canon(home)
		for _, name := range blockedInHome {
			add(filepath.Join(home, name))
			paths = append(paths, filepath.Join(canonical, name))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
