package diff

import (
	"context"
	"crypto/sha256"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

const (
	// These bound the search for what a run may have copied.
	maxNearFolders = 200
	maxSecretBytes = 256 << 10
	maxValues      = 500
)

// screen tells which files look secret.
type screen struct {
	own    installation
	copies map[checkpoint.ID]bool // the contents of files with secret names
	values []string               // the secrets in those
	// settings have a secret with its name, by which one that is short or a plain word is known too.
	settings []string
}

// newScreen takes all of a run's steps, so that a copy is known whichever paths are asked for.
func newScreen(ctx context.Context, book *runs.Book, location statedir.Location, run record.Run, all []step) *screen {
	s := &screen{own: readInstallation(ctx, book.State, location), copies: map[checkpoint.ID]bool{}}
	for _, step := range all {
		if !s.hasSecretName(step.path) {
			continue
		}
		if step.edit != nil {
			s.learnState(step.edit.Before)
			s.learnState(step.edit.After)
		}
		before, after, _ := step.read() // what cannot be read has nothing to teach
		for _, side := range []version{before, after} {
			if side.isFile() {
				s.learn(side.text)
			}
		}
	}
	for _, folder := range nearFolders(run, all) {
		entries, _ := os.ReadDir(filepath.FromSlash(folder)) // it may be gone
		for _, entry := range entries {
			whole := path.Join(folder, entry.Name())
			if entry.Type().IsRegular() && s.hasSecretName(whole) {
				s.learn(string(onDisk(filepath.FromSlash(whole), maxSecretBytes)))
			}
		}
	}
	return s
}

// nearFolders are those from which the run most likely copied a file that it did not change.
func nearFolders(run record.Run, all []step) (folders []string) {
	roots := slices.DeleteFunc(slices.Concat([]string{run.Workspace}, run.Bounds.Write, run.Bounds.Read),
		func(root string) bool { return root == "" || root == "/" })
	seen := map[string]bool{}
	add := func(folder string) {
		if len(folders) < maxNearFolders && !seen[folder] && runs.Within(roots, folder) {
			seen[folder], folders = true, append(folders, folder)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for _, step := range all {
		for folder := range hostpath.Upwards(path.Dir(step.path)) {
			add(folder)
		}
	}
	for _, root := range roots {
		entries, _ := os.ReadDir(filepath.FromSlash(root))
		for _, entry := range entries {
			if entry.IsDir() {
				add(path.Join(root, entry.Name()))
			}
		}
	}
	return folders
}

func (s *screen) hasSecretName(whole string) bool {
	return runs.Within(s.own.files, whole) || hasSecretName(whole)
}

func (s *screen) learnState(state checkpoint.State) {
	if state.Kind == checkpoint.File {
		s.copies[state.Content] = true
	}
}

func (s *screen) learn(text string) {
	s.copies[sha256.Sum256([]byte(text))] = true
	if len(text) > maxSecretBytes {
		return
	}
	for value := range assignedSecrets(text) {
		s.values = withValue(s.values, value)
	}
	for setting := range secretSettings(text) {
		s.settings = withValue(s.settings, setting)
	}
}

func withValue(values []string, value string) []string {
	if len(values) == maxValues || slices.Contains(values, value) {
		return values
	}
	return append(values, strings.Clone(value))
}

func (v version) isFile() bool { return v.Side != nil && v.Kind == KindFile }

// why is empty for a file that may be shown.
func (s *screen) why(whole string, sides ...version) string {
	if s == nil {
		return ""
	}
	for _, side := range sides {
		holds := func(value string) bool { return strings.Contains(side.text, value) }
		switch {
		case side.text == "":
			continue
		case side.isFile() && s.hasSecretName(whole):
			return "its name is that of a file of secrets"
		case s.copies[sha256.Sum256([]byte(side.text))]:
			return "it is a copy of a file of secrets"
		case slices.ContainsFunc(s.own.values, holds):
			return "it holds a token or a variable's value of this installation"
		case slices.ContainsFunc(s.values, holds), slices.ContainsFunc(s.settings, holds):
			return "it holds a value from a file of secrets"
		}
		if what := secretIn(side.text); what != "" {
			return "it holds " + what
		}
	}
	return ""
}
