package hostpath

import (
	"fmt"
	"path"
	"strings"
)

// Map translates between the paths that the engine sees and those of a Gateway in a container.
// The deepest matching folder wins. The zero value changes nothing.
type Map []mapping

type mapping struct{ engine, gateway string }

// ParseMap reads HOST=GATEWAY pairs. A container's paths start with a slash; the host's may be Windows paths.
func ParseMap(pairs []string) (Map, error) {
	var m Map
	for _, pair := range pairs {
		engine, gateway, found := strings.Cut(pair, "=/")
		switch {
		case strings.Contains(gateway, "=/"):
			return nil, fmt.Errorf("path map %q can be split in more than one place", pair)
		case !found || !strings.HasPrefix(engine, "/") && !strings.HasPrefix(engine, `\\`) && strings.Index(engine, ":") != 1:
			return nil, fmt.Errorf("path map %q is not HOST=GATEWAY with two absolute paths", pair)
		}
		entry := mapping{strings.TrimRight(engine, `/\`), strings.TrimSuffix(path.Clean("/"+gateway), "/")}
		if strings.HasPrefix(engine, "/") {
			entry.engine = strings.TrimSuffix(path.Clean(engine), "/")
		}
		for _, earlier := range m {
			if earlier.gateway == entry.gateway && earlier != entry {
				return nil, fmt.Errorf("path map names the Gateway's /%s twice", gateway)
			}
		}
		m = append(m, entry)
	}
	return m, nil
}

// ToEngine gives the engine's name for a path of the Gateway.
func (m Map) ToEngine(p string) string {
	return m.translate(p, func(e mapping) (string, string) { return e.gateway, e.engine })
}

// ToGateway gives the Gateway's name for a path of the engine. One that is not mapped is unchanged.
func (m Map) ToGateway(p string) string {
	return m.translate(p, func(e mapping) (string, string) { return e.engine, e.gateway })
}

// Hides reports whether the Gateway has no name for a path of the engine, because it sees
// something else under that name.
func (m Map) Hides(p string) bool {
	for _, e := range m {
		if _, mapped := below(e.engine, p); mapped {
			return false
		}
	}
	return m.ToEngine(p) != p
}

// GatewayFolders lists the Gateway's side of each pair.
func (m Map) GatewayFolders() []string {
	folders := make([]string, len(m))
	for i, e := range m {
		folders[i] = path.Clean(e.gateway + "/")
	}
	return folders
}

func (m Map) translate(p string, sides func(mapping) (from, to string)) string {
	translated, depth := p, -1
	for _, e := range m {
		from, to := sides(e)
		if rest, ok := below(from, p); ok && len(from) > depth {
			translated, depth = to+rest, len(from)
		}
	}
	if translated == "" && p != "" {
		return "/"
	}
	return translated
}

// below gives what follows a folder in a path. Below a Windows folder, either separator counts.
func below(folder, p string) (string, bool) {
	if folder != "" && folder[0] != '/' {
		folder, p = strings.ReplaceAll(folder, `\`, "/"), strings.ReplaceAll(p, `\`, "/")
	}
	rest, ok := strings.CutPrefix(p, folder)
	return strings.TrimSuffix(rest, "/"), ok && (rest == "" || rest[0] == '/')
}
