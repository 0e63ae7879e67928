// Package rulefiles reads the operator's rules from <state>/remit/policy. Whatever keeps a rule from
// being read becomes that rule's problem, so that the policy denies instead of judging without it.
package rulefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/policy"
)

// Dir is the rules folder, relative to the state directory.
const Dir = statedir.RemitDir + "/policy"

const (
	maxFileBytes = 8 << 20
	maxEntries   = 5000
	maxDepth     = 16
)

// Read gives the rules in the folder, and one source with a problem for each registered rule that is gone.
func Read(state statedir.State) []policy.Source {
	sources := present(state)
	names, err := registered(state)
	if err != nil {
		return append(sources, policy.Source{Name: registerName, Problem: err.Error()})
	}
	for _, name := range names {
		if !slices.ContainsFunc(sources, func(source policy.Source) bool { return source.Name == name }) {
			sources = append(sources, policy.Source{
				Name: name, Problem: "this registered rule is missing; if it was removed on purpose, run " +
					state.Shell().Remit("policy register"),
			})
		}
	}
	return sources
}

func present(state statedir.State) []policy.Source {
	if _, err := os.Lstat(state.Path(Dir)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	r := reader{state: state}
	r.visit(".", 0)
	if len(r.sources) == 0 {
		return nil
	}
	if err := private(state, state.Path(statedir.RemitDir)); err != nil {
		r.fail(state.Path(statedir.RemitDir), err)
	}
	return append(r.sources, r.openFolders...)
}

type reader struct {
	state       statedir.State
	sources     []policy.Source
	openFolders []policy.Source // these matter only once there is a rule
	entries     int
}

func (r *reader) fail(name string, err error) {
	r.sources = append(r.sources, policy.Source{Name: name, Problem: err.Error()})
}

// visit follows symlinks, since a linked folder that was passed over would be a silent pass.
func (r *reader) visit(name string, depth int) {
	file, lower := r.state.Path(Dir, name), strings.ToLower(name)
	info, err := os.Stat(file)
	switch r.entries++; {
	case r.entries > maxEntries || depth > maxDepth:
		err = fmt.Errorf("the rules folder has more than %d entries or %d levels", maxEntries, maxDepth)
	case err != nil:
	case info.IsDir():
		err = r.visitFolder(name, depth)
	case strings.HasSuffix(lower, ".rego.txt"):
		err = errors.New("the name must end in .rego, without .txt")
	case strings.HasSuffix(lower, ".tar.gz"), strings.HasSuffix(lower, ".tgz"):
		err = r.read(name, info, os.ReadFile)
	case strings.HasSuffix(lower, ".rego"), path.Base(lower) == "data.json":
		err = r.read(name, info, func(file string) ([]byte, error) {
			text, err := lenient.ReadText(file, maxFileBytes)
			return []byte(text), err
		})
	}
	if err != nil {
		r.fail(name, err)
	}
}

func (r *reader) visitFolder(name string, depth int) error {
	folder := r.state.Path(Dir, name)
	if err := private(r.state, folder); err != nil {
		r.openFolders = append(r.openFolders, policy.Source{Name: folder, Problem: err.Error()})
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && r.entries <= maxEntries {
			r.visit(path.Join(name, entry.Name()), depth+1)
		}
	}
	return err
}

func (r *reader) read(name string, info fs.FileInfo, content func(string) ([]byte, error)) error {
	file := r.state.Path(Dir, name)
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return fmt.Errorf("it is not a regular file of at most %d MiB", maxFileBytes>>20)
	}
	if err := private(r.state, file); err != nil {
		return err
	}
	text, err := content(file)
	if err == nil {
		r.sources = append(r.sources, policy.Source{Name: name, Content: text})
	}
	return err
}
