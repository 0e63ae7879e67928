package bwrap

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

// scene is a folder of the test's own, and walls around parts of it. Paths and commands start from that folder.
type scene struct {
	*testing.T
	root, tmp string
	walls     input.Walls
}

// newScene makes files, and folders for the names that end in a slash.
func newScene(t *testing.T, names ...string) *scene {
	t.Helper()
	testenv.Bubblewrap(t)
	t.Parallel()
	s := &scene{T: t, root: testenv.Root(t), tmp: testenv.Root(t), walls: shellWalls()}
	s.mount(input.Mount{Path: "/tmp", Source: s.tmp, Access: input.MountWrite, Kind: input.MountPrivate})
	s.create(names...)
	return s
}

func (s *scene) at(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(s.root, name)
}

func (s *scene) create(names ...string) {
	s.Helper()
	for _, name := range names {
		if strings.HasSuffix(name, "/") {
			succeed(s.T, os.MkdirAll(s.at(name), 0o755))
			continue
		}
		succeed(s.T, os.MkdirAll(path.Dir(s.at(name)), 0o755))
		succeed(s.T, os.WriteFile(s.at(name), []byte(name+"\n"), 0o644))
	}
}

func (s *scene) link(name, target string) { succeed(s.T, os.Symlink(target, s.at(name))) }

// replace puts a new file in a name's place in one step, as an editor does.
func (s *scene) replace(name string) {
	s.create("draft")
	succeed(s.T, os.Rename(s.at("draft"), s.at(name)))
}

func (s *scene) crowd(dir string, entries int) {
	for i := range entries {
		s.create(fmt.Sprint(dir, "/entry", i))
	}
}

func (s *scene) mount(mount input.Mount) {
	s.walls.Mounts = slices.DeleteFunc(s.walls.Mounts, func(m input.Mount) bool { return m.Path == mount.Path })
	s.walls.Mounts = append(s.walls.Mounts, mount)
	slices.SortFunc(s.walls.Mounts, func(a, b input.Mount) int { return strings.Compare(a.Path, b.Path) })
}

func (s *scene) wall(access, kind, ifAbsent string, names ...string) {
	for _, name := range names {
		s.mount(input.Mount{Path: s.at(name), Source: s.at(name), Access: access, Kind: kind, IfAbsent: ifAbsent})
	}
}

func (s *scene) read(names ...string) { s.wall(input.MountRead, "grant", input.AbsentSkip, names...) }

func (s *scene) write(names ...string) { s.wall(input.MountWrite, "grant", input.AbsentSkip, names...) }

func (s *scene) never(names ...string) {
	s.wall(input.MountHidden, input.MountNever, input.AbsentReserve, names...)
}

func (s *scene) protect(names ...string) {
	s.wall(input.MountHidden, input.MountProtected, input.AbsentFreeze, names...)
}

func (s *scene) checkout(name string) {
	s.wall(input.MountRead, input.MountGit, input.AbsentReserve, name+"/.git/hooks")
	s.wall(input.MountRead, input.MountGit, input.AbsentSkip, name+"/.git/config")
}

func (s *scene) provide(name, source string) {
	s.mount(input.Mount{Path: s.at(name), Source: s.at(source), Access: input.MountRead, Kind: input.MountProvided})
}

func (s *scene) lay() *Layout {
	s.Helper()
	return sure(Lay(s.walls))(s.T)
}

// try runs a script in a new sandbox of a layout. It calls meanwhile, if given, once the script has printed something.
func (s *scene) try(layout *Layout, script string, meanwhile func()) (string, error) {
	release, err := layout.Reserve()
	if err != nil {
		return "", err
	}
	defer release()
	sandbox, err := Start(s.Context(), layout)
	if err != nil {
		return "", err
	}
	defer sandbox.Close()
	output, stdout := pipe(s.T)
	stdin, goOn := pipe(s.T)
	ended := make(chan error)
	go func() {
		command := shell("cd " + s.root + "\n" + script)
		command.Stdin, command.Stdout = stdin, stdout
		_, err := sandbox.Run(s.Context(), command)
		stdout.Close()
		ended <- err
	}()
	if meanwhile != nil {
		_, err = output.Read(make([]byte, 1))
		if err == nil {
			meanwhile()
		}
	}
	goOn.Close()
	printed, _ := io.ReadAll(output)
	return strings.TrimSpace(string(printed)), <-ended
}

// outcomes maps commands to whether they must succeed.
type outcomes [][2]string

const (
	yes = "succeeds"
	no  = "fails"
)

// expect runs commands in their order in one sandbox.
func (s *scene) expect(commands outcomes) {
	s.Helper()
	s.expectAfter(func(*Layout) {}, commands)
}

// expectAfter is expect with a change on the host, which is made when the sandbox is already in use.
func (s *scene) expectAfter(change func(*Layout), commands outcomes) {
	s.Helper()
	script := "echo; read go\n"
	for _, command := range commands {
		script += fmt.Sprintf("if (%s) >/dev/null 2>&1; then echo %s; else echo %s; fi\n", command[0], yes, no)
	}
	layout := s.lay()
	got := strings.Fields(sure(s.try(layout, script, func() { change(layout) }))(s.T))
	if len(got) != len(commands) {
		s.Fatalf("%d commands gave %q", len(commands), got)
	}
	for i, command := range commands {
		if got[i] != command[1] {
			s.Errorf("%q %s", command[0], got[i])
		}
	}
	if s.Failed() {
		s.Logf("with %s", shellescape.QuoteCommand(layout.Args()))
	}
}

func (s *scene) breached(layout *Layout, name string) {
	s.Helper()
	want := ""
	if name != "" {
		want = s.at(name)
	}
	if got := layout.Breached(); got != want {
		s.Errorf("breached at %q, want %q", got, want)
	}
}

// tree lists what the host has in the scene, with each file's mode.
func (s *scene) tree() (found []string) {
	succeed(s.T, filepath.WalkDir(s.root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			found = append(found, fmt.Sprint(strings.TrimPrefix(name, s.root), " ", sure(entry.Info())(s.T).Mode()))
		}
		return err
	}))
	return found
}

// leavesNoLitter has the test fail unless the scene has the same files at its end as now.
func (s *scene) leavesNoLitter() {
	before := s.tree()
	s.Cleanup(func() {
		if after := s.tree(); !slices.Equal(before, after) {
			s.Errorf("the host had %q\nand now has %q", before, after)
		}
	})
}

func (s *scene) has(name string) bool {
	_, err := os.Lstat(s.at(name))
	return err == nil
}
