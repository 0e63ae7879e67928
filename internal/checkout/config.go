package checkout

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/go-git/gcfg"
)

// maxIncludeDepth is Git's own limit.
const maxIncludeDepth = 10

// setting is a config entry that names a path.
type setting struct{ key, value string }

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
	text, ok := s.read(file)
	if !ok {
		return
	}
	settings, err := pathSettings(text)
	s.fail(file, err)
	for _, entry := range settings {
		via := entry.key + " in " + s.name(file)
		if entry.key == "core.worktree" {
			s.point(via, from(gitDir, entry.value))
			continue
		}
		path, err := expandHome(entry.value)
		s.fail(via, err)
		path = from(folder, path)
		if _, inside := s.point(via, path); inside {
			s.config(path, gitDir, depth+1)
		}
	}
}

// pathSettings parses a config with go-git's parser. Its callback is used directly, because
// building go-git's model takes quadratic time in the number of sections. It refuses two old
// forms that Git still reads, [section.subsection] and a key on its section's line.
func pathSettings(text string) (settings []setting, err error) {
	// The parser panics on some bad escapes.
	defer func() {
		if recover() != nil {
			settings, err = nil, errors.New("cannot be parsed")
		}
	}()
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	if strings.Contains(text, "\r") {
		return nil, errors.New("holds a carriage return that ends no line")
	}
	// Git allows any encoding, as in a user's name; the parser does not.
	text = strings.ToValidUTF8(text, "\uFFFD")

	err = gcfg.ReadWithCallback(strings.NewReader(text), func(section, subsection, name, value string, _ bool) error {
		key := strings.ToLower(section + "." + name)
		switch {
		case value == "":
			return nil
		case key == "includeif.path":
			key = "includeIf.path"
		case subsection != "" || key != "core.worktree" && key != "include.path":
			return nil
		}
		// The parser and the versions of Git differ on what such a value means.
		if value != strings.Trim(value, " ") || strings.ContainsFunc(value, isIllegible) {
			return fmt.Errorf("%s has a control character, an outer space or a byte that is not UTF-8", key)
		}
		settings = append(settings, setting{key, value})
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot be parsed: %w", err)
	}
	return settings, nil
}

func isIllegible(r rune) bool { return unicode.IsControl(r) || r == '\uFFFD' }

// expandHome takes "~" to be the home of the user who runs remit.
func expandHome(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return from(home, "./"+rest), err
	}
	if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "%(prefix)/") {
		return "", errors.New("names a file in a user's home or in Git's installation")
	}
	return path, nil
}
