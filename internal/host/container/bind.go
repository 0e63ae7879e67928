package container

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// Mount is a folder or file of the host inside a container.
type Mount struct {
	Source   string
	Target   string
	Writable bool
}

// ParseBind reads source:target[:options]. Both paths must be absolute and come back cleaned,
// with no symlink read. A Windows drive or UNC source keeps its Windows form on every system.
func ParseBind(spec string) (Mount, error) {
	source, target, options, ok := splitBind(spec)
	source, absolute := cleanSource(source)
	var err error
	switch {
	case !ok:
		err = errors.New("is not source:target[:options]")
	case !absolute:
		err = errors.New("has a source that is not an absolute path")
	case !path.IsAbs(target):
		err = errors.New("has a target that is not an absolute path")
	}
	if err != nil {
		return Mount{}, fmt.Errorf("bind %q %w", spec, err)
	}
	mount := Mount{Source: source, Target: path.Clean(target), Writable: true}
	for option := range strings.SplitSeq(options, ",") {
		if option == "ro" || option == "rw" {
			mount.Writable = option == "rw"
		}
	}
	return mount, nil
}

func splitBind(spec string) (source, target, options string, ok bool) {
	start := 0
	if rest := withoutNamespace(spec); hasDrive(rest) {
		start = len(spec) - len(rest) + len("C:")
	}
	source, rest, ok := strings.Cut(spec[start:], ":")
	target, options, _ = strings.Cut(rest, ":")
	return spec[:start] + source, target, options, ok
}

func hasDrive(p string) bool {
	return len(p) >= 3 && 'a' <= p[0]|0x20 && p[0]|0x20 <= 'z' && p[1] == ':' && (p[2] == '/' || p[2] == '\\')
}

// withoutNamespace turns \\?\C:\a into C:\a, and \\?\UNC\host\a into \\host\a.
func withoutNamespace(p string) string {
	if !strings.HasPrefix(p, `\\?\`) && !strings.HasPrefix(p, "//?/") {
		return p
	}
	switch rest := p[4:]; {
	case hasDrive(rest):
		return rest
	case len(rest) > 3 && strings.EqualFold(rest[:3], "UNC") && rest[3] == p[0]:
		return `\\` + rest[4:]
	}
	return p
}

func cleanSource(source string) (cleaned string, absolute bool) {
	source = withoutNamespace(source)
	windows := func(rooted string) string {
		return strings.ReplaceAll(path.Clean(strings.ReplaceAll(rooted, `\`, "/")), "/", `\`)
	}
	switch {
	case hasDrive(source):
		return strings.ToUpper(source[:2]) + windows(source[2:]), true
	case strings.HasPrefix(source, `\\`):
		return `\` + windows(source), true
	}
	return filepath.Clean(source), path.IsAbs(source)
}
