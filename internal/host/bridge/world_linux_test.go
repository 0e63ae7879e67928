package bridge

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/input"
)

// secret is in every file that the session must not read.
const secret = "SECRET"

// world is a host and a session's walls. In its methods, $ stands for the folder that holds it.
type world struct {
	tb    testing.TB
	root  string
	walls input.Walls
}

func emptyWorld(tb testing.TB) *world {
	root, err := os.MkdirTemp("", "bridge") // a test's own folder would have its name, with any $ in it
	must(tb, err)
	tb.Cleanup(func() { must(tb, os.RemoveAll(root)) })
	root, err = filepath.EvalSymlinks(root)
	must(tb, err)
	return &world{tb: tb, root: root}
}

func newWorld(tb testing.TB) *world { return emptyWorld(tb).furnish() }

func (w *world) furnish() *world {
	w.put("plain", "$/ws/a.txt", "$/ws/dir/b.txt", "$/ws/repo/.git/hooks/pre-push", "$/ws/repo/.git/HEAD",
		"$/ws/deep/er/open.txt", "$/lib/c.txt", "$/lib/out/d.txt", "$/home/one.txt", "$/home/doc.txt",
		"$/state/own/e.txt", "$/cell/home/f.txt", "$/cell/skills/s/SKILL.md")
	w.put(secret, "$/outside/key", "$/home/key", "$/ws/deep/er/never/key", "$/lib/key", "$/state/config")
	w.mount("$/ws", input.MountWrite, "workspace")
	w.mount("$/ws/deep/er/never", input.MountHidden, input.MountNever)
	w.mount("$/ws/later/never", input.MountHidden, input.MountNever)
	w.mount("$/ws/repo/.git/hooks", input.MountRead, input.MountGit)
	w.mount("$/ws/rules", input.MountRead, grantedMount)
	w.mount("$/lib", input.MountRead, grantedMount)
	w.mount("$/lib/key", input.MountHidden, input.MountProtected)
	w.mount("$/lib/out", input.MountWrite, grantedMount)
	w.mount("$/home/one.txt", input.MountWrite, grantedMount)
	w.mount("$/home/new.txt", input.MountWrite, grantedMount)
	w.mount("$/home/doc.txt", input.MountRead, grantedMount)
	w.mount("$/state", input.MountHidden, input.MountProtected)
	w.mount("$/state/own", input.MountWrite, "workspace")
	w.graft(input.SandboxHome, "$/cell/home", input.MountWrite, input.MountPrivate)
	w.graft("$/ws/.openclaw/skills", "$/cell/skills", input.MountRead, input.MountProvided)
	w.walls.Links = []input.Alias{{Path: w.at("$/spelt/ws"), Target: w.at("$/ws")}}
	return w
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (w *world) at(path string) string { return strings.ReplaceAll(path, "$", w.root) }

func (w *world) put(content string, paths ...string) {
	for _, path := range paths {
		must(w.tb, os.MkdirAll(filepath.Dir(w.at(path)), 0o755))
		must(w.tb, os.WriteFile(w.at(path), []byte(content), 0o644))
	}
}

func (w *world) link(path, target string) { must(w.tb, os.Symlink(w.at(target), w.at(path))) }

func (w *world) mount(path, access, kind string) { w.graft(path, path, access, kind) }

func (w *world) graft(path, source, access, kind string) {
	mount := input.Mount{Path: w.at(path), Source: w.at(source), Access: access, Kind: kind, IfAbsent: input.AbsentSkip}
	w.walls.Mounts = append(w.walls.Mounts, mount)
	slices.SortFunc(w.walls.Mounts, func(a, b input.Mount) int { return cmp.Compare(a.Path, b.Path) })
}

func (w *world) do(request Request) (Result, error) {
	request.Path, request.To = w.at(request.Path), w.at(request.To)
	return New(w.walls).Do(w.tb.Context(), request)
}

// try does what a line such as "rename $/a $/b" says, and gives the error's code, or "ok". What it writes is "new".
func (w *world) try(line string) string {
	_, err := w.do(requestOf(line))
	return codeOf(err)
}

func requestOf(line string) Request {
	words := append(strings.Fields(line), "")
	op, recursive := strings.CutSuffix(words[0], "-r")
	return Request{Op: op, Path: words[1], To: words[2], Recursive: recursive, Parents: true, Data: []byte("new")}
}

func codeOf(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	if err != nil {
		return err.Error()
	}
	return "ok"
}

func (w *world) expect(line, want string) {
	w.tb.Helper()
	if got := w.try(line); got != want {
		w.tb.Errorf("%s: got %s, want %s", line, got, want)
	}
}

func (w *world) holds(path, want string) {
	w.tb.Helper()
	got, err := os.ReadFile(w.at(path))
	if string(got) != want {
		w.tb.Errorf("%s holds %.40q (%v), want %.40q", path, got, err, want)
	}
}

// snapshot gives each name in a tree, with its mode and a regular file's content.
func (w *world) snapshot(tree string) string {
	var text strings.Builder
	must(w.tb, filepath.Walk(w.at(tree), func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(path)
		}
		text.WriteString(path + " " + info.Mode().String() + " " + string(content) + "\n")
		return err
	}))
	return text.String()
}
