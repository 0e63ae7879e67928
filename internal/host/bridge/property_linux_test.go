package bridge

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "20260906") // the command line is parsed later, and wins
	_ = flag.Set("rapid.checks", "20")
	os.Exit(m.Run())
}

// namesBelow gives every path of the names a, b and c, to some depth.
func namesBelow(folder string, depth int) (paths []string) {
	if depth == 0 {
		return nil
	}
	for _, name := range []string{"/a", "/b", "/c"} {
		paths = append(paths, folder+name)
		paths = append(paths, namesBelow(folder+name, depth-1)...)
	}
	return paths
}

// growTree fills a folder at random, and gives the paths in it that are no links, absent ones among them.
func growTree(rt *rapid.T, w *world, folder string, depth int) (canonical []string) {
	must(w.tb, os.MkdirAll(w.at(folder), 0o755))
	targets := slices.Concat(namesBelow("$/host", 2), namesBelow(".", 2), namesBelow("..", 2), namesBelow("$/own", 1),
		[]string{"..", "../..", "../../a", "$/spelt/a", "$/cell/a"})
	for _, at := range namesBelow(folder, 1) {
		kind := rapid.SampledFrom([]string{"folder", "folder", "folder", "file", "link", "absent"}).Draw(rt, at)
		switch {
		case kind == "link":
			w.link(at, rapid.SampledFrom(targets).Draw(rt, "target"))
			continue
		case kind == "folder" && depth > 1:
			canonical = append(canonical, growTree(rt, w, at, depth-1)...)
		case kind != "absent":
			w.put(at+"\n", at)
		}
		canonical = append(canonical, at)
	}
	return canonical
}

func randomWorld(rt *rapid.T, t *testing.T) *world {
	w := emptyWorld(t)
	places := append(growTree(rt, w, "$/host", 3), "$/host")
	growTree(rt, w, "$/cell", 2)
	accesses := rapid.SampledFrom([]string{input.MountWrite, input.MountRead, input.MountHidden})
	chosen := rapid.MapOfN(rapid.SampledFrom(places), accesses, 1, 6).Draw(rt, "mounts")
	if rapid.Bool().Draw(rt, "all") {
		chosen["$/host"] = accesses.Draw(rt, "top")
	}
	for _, at := range slices.Sorted(maps.Keys(chosen)) {
		_, err := os.Lstat(w.at(at))
		if err == nil || chosen[at] != input.MountWrite { // only a file tool can make a granted path
			w.mount(at, chosen[at], grantedMount)
		}
	}
	for i := range w.walls.Mounts {
		w.walls.Mounts[i].IfAbsent = input.AbsentReserve
	}
	w.graft("$/own", "$/cell", input.MountWrite, input.MountPrivate)
	if rapid.Bool().Draw(rt, "under the private /tmp") {
		growTree(rt, w, "$/tmp", 1)
		w.graft("$", "$/tmp", input.MountWrite, input.MountPrivate)
	}
	w.walls.Links = []input.Alias{{Path: w.at("$/spelt"), Target: w.at("$/host")}}
	for _, system := range []string{"/bin", "/lib", "/lib64", "/usr"} {
		switch target, err := filepath.EvalSymlinks(system); {
		case err != nil:
		case target == system:
			w.mount(system, input.MountRead, input.MountSystem)
		default:
			w.walls.Links = append(w.walls.Links, input.Alias{Path: system, Target: target})
		}
	}
	return w
}

// Each line says what a file holds, whether it can be written, and whether a file can be made in a folder.
const attempts = `exec 2>/dev/null
for p; do
	text=; [ -f "$p" ] && read -r text <"$p"
	writes=false; [ -f "$p" ] && true >>"$p" && writes=true
	makes=false; true >"$p/by-command" && makes=true
	echo "$p $text $writes $makes"
done`

func (w *world) attemptsOfBridge(at string) string {
	read, err := w.do(Request{Op: OpRead, Path: at})
	if err == nil {
		_, err = w.do(Request{Op: OpWrite, Path: at, Data: read.Data})
	}
	_, errMaking := w.do(Request{Op: OpWrite, Path: at + "/by-bridge"})
	return fmt.Sprint(at, " ", strings.TrimSpace(string(read.Data)), " ", err == nil, " ", errMaking == nil)
}

func TestTheBridgeAndACommandAgree(t *testing.T) {
	testenv.Bubblewrap(t)
	allowed := 0
	rapid.Check(t, func(rt *rapid.T) {
		w := randomWorld(rt, t)
		paths := []string{w.at("$"), w.at("$/a"), w.at("$/host"), w.at("$/own")}
		for _, at := range slices.Concat(namesBelow("$/host", 4), namesBelow("$/own", 3), namesBelow("$/spelt", 2)) {
			paths = append(paths, w.at(at), w.at(path.Dir(at)+"/../a"))
		}
		layout, err := bwrap.Lay(w.walls)
		must(t, err)
		release, err := layout.Reserve() // both are to see the same placeholders
		must(t, err)
		defer release()
		lines := outputIn(t, layout, slices.Concat([]string{"/bin/sh", "-c", attempts, "sh"}, paths))
		if len(lines) != len(paths) {
			rt.Fatalf("the command printed %q", lines)
		}
		for i, at := range paths {
			if got := w.attemptsOfBridge(at); got != lines[i] {
				rt.Fatalf("bridge:  %s\ncommand: %s\n%+v", got, lines[i], w.walls)
			}
			allowed += strings.Count(lines[i], "true")
		}
	})
	if allowed == 0 {
		t.Error("nothing was ever allowed")
	}
}

func outputIn(t *testing.T, layout *bwrap.Layout, argv []string) []string {
	sandbox, err := bwrap.Start(t.Context(), layout)
	must(t, err)
	defer sandbox.Close()
	from, to, err := os.Pipe()
	must(t, err)
	defer from.Close()
	output := make(chan []byte)
	go func() {
		text, _ := io.ReadAll(from)
		output <- text
	}()
	_, err = sandbox.Run(t.Context(), bwrap.Command{Argv: argv, Dir: "/", Stdout: to})
	to.Close()
	must(t, err)
	return strings.Split(strings.TrimSpace(string(<-output)), "\n")
}
