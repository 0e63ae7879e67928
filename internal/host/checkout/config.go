package checkout

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	format "github.com/go-git/go-git/v5/plumbing/format/config"
)

// maxIncludeDepth is Git's own limit.
const maxIncludeDepth = 10

// configs scans the config files kept in dir, on behalf of the repository at gitDir.
// config.worktree and conditional includes count whether or not they are switched on now.
func (s *scan) configs(dir, gitDir string) {
	s.config(filepath.Join(dir, "config"), gitDir, 0)
	s.config(filepath.Join(dir, "config.worktree"), gitDir, 0)
}

func (s *scan) config(file, gitDir string, depth int) {
	// Includes start at the folder in which the file was named, even if the file is a symlink.
	folder, name := filepath.Split(file)
	folder, _ = s.reach(folder)
	file = from(folder, name)
	if !s.first("config of "+gitDir, file) {
		return
	}
	if depth > maxIncludeDepth {
		s.fail(file, fmt.Errorf("includes are nested more than %d deep", maxIncludeDepth))
	}
	s.configFiles = append(s.configFiles, filepath.Clean(file))
	text, ok := s.read(file)
	if !ok {
		return
	}
	settings, err := s.parse(text)
	s.fail(file, err)
	if depth > 0 {
		s.hardLinked(file)
	} else if name == "config" && s.settings[gitDir] == nil {
		s.settings[gitDir] = settings
	}
	at := configFile{path: file, folder: folder, gitDir: gitDir, depth: depth}
	for _, section := range settings.Sections {
		for _, option := range section.Options {
			s.setting(at, section.Name, "", option)
		}
		for _, subsection := range section.Subsections {
			for _, option := range subsection.Options {
				s.setting(at, section.Name, subsection.Name, option)
			}
		}
	}
}

// configFile is a config that the repository at gitDir reads, through depth includes.
type configFile struct {
	path, folder, gitDir string
	depth                int
}

// setting notes a setting that runs a program, and follows one that names a place.
func (s *scan) setting(at configFile, section, subsection string, option *format.Option) {
	if RunsProgram(section, subsection, option.Key, option.Value) {
		name := settingName(section, subsection, option.Key)
		s.program(name + " in " + s.name(at.path))
		s.trigger(at.path, "the setting "+name, subsection+"\x00"+option.Value)
	}
	key, value := strings.ToLower(section+"."+option.Key), option.Value
	switch {
	case value == "":
		return
	case key == "core.hookspath":
		s.configuredHooks(value)
		return
	case key == "init.templatedir" && s.programsOnly: // its hooks are copied into every new repository
		s.configuredHooks(from(value, "hooks"))
		return
	case key == "includeif.path":
		key = "includeIf.path"
	case subsection != "", s.programsOnly && key != "include.path":
		return
	case key == "extensions.refstorage" && strings.Contains(value, ":"):
		key = "extensions.refStorage"
	case key != "core.worktree" && key != "include.path":
		return
	}
	via := key + " in " + s.name(at.path)
	switch {
	case value != strings.Trim(value, " ") || strings.ContainsFunc(value, isIllegible):
		// go-git and the versions of Git differ on what such a value means.
		s.fail(via, errors.New("has a control character, an outer space or a byte that is not UTF-8"))
	case key == "core.worktree":
		s.configuredTree(via, at.gitDir, from(at.gitDir, value))
	case key == "extensions.refStorage":
		s.refStorage(via, at.folder, value)
	default:
		path, err := s.expandHome(value)
		if err != nil {
			s.fail(via, err)
			return
		}
		path = from(at.folder, path)
		if _, inside := s.point(via, path); inside {
			s.config(path, at.gitDir, at.depth+1)
		}
	}
}

// refStorage follows a URI that moves a repository's references.
func (s *scan) refStorage(via, gitDir, uri string) {
	kind, path, ok := strings.Cut(uri, "://")
	if !ok || kind != "files" && kind != "reftable" {
		s.fail(via, errors.New("names a store that is not a folder"))
	}
	if store, inside := s.point(via, from(gitDir, path)); inside {
		s.links(store, maxDepth)
	}
}

func isIllegible(r rune) bool { return unicode.IsControl(r) || r == '\uFFFD' }

// expandHome takes "~" to be the home of the user who runs remit, unless the scan has another.
func (s *scan) expandHome(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if s.home != "" {
			return from(s.home, "./"+rest), nil
		}
		home, err := os.UserHomeDir()
		return from(home, "./"+rest), err
	}
	if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "%(prefix)/") {
		return "", errors.New("names a file in a user's home or in Git's installation")
	}
	return path, nil
}
