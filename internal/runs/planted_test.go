//go:build unix

package runs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func plant(t *testing.T, file record.RunFile, repository string) {
	hooks := filepath.Join(file.Run.Workspace, repository, ".git/hooks")
	must(t, cmp.Or(os.MkdirAll(hooks, 0o700), os.WriteFile(hooks+"/update", []byte("x"), 0o700)))
}

func newRun(t *testing.T) (statedir.State, record.RunFile) {
	return statedir.State{Dir: t.TempDir()}, record.RunFile{Run: record.Run{Workspace: testenv.Root(t)}}
}

// start waits on both sides for the coarse clock by which files are dated.
func start(file *record.RunFile) {
	time.Sleep(20 * time.Millisecond)
	file.Run.StartedAt, file.Start.ClockBase = time.Now(), checkout.ClockBase()
	time.Sleep(20 * time.Millisecond)
}

func pathsOf(findings []record.Planted) (paths []string) {
	for _, found := range findings {
		paths = append(paths, found.Path)
	}
	return paths
}

func TestASurveyThatEndsLateExcusesOnlyWhatIsOld(t *testing.T) {
	state, file := newRun(t)
	for i := range 30 {
		plant(t, file, fmt.Sprint("old/", i))
	}
	start(&file)
	rest := Survey(t.Context(), &file, checkout.User{}, 0)
	if rest == nil {
		t.Fatal("the survey ended in no time")
	}
	plant(t, file, "new")
	file.Before = append(file.Before, rest()...)
	CompareOld(t.Context(), state, &file)
	if got := fmt.Sprint(pathsOf(file.Run.Findings)); got != "[new/.git/hooks/update]" {
		t.Errorf("got %s", got)
	}
}

func TestTheTimesOfFilesCountOnlyWhileTheClockWasNotSet(t *testing.T) {
	for setBy, want := range map[time.Duration]int{0: 1, -time.Hour: 2, time.Hour: 2} {
		state, file := newRun(t)
		plant(t, file, "old")
		start(&file)
		plant(t, file, "new")
		file.Run.StartedAt, file.Start.ClockBase = file.Run.StartedAt.Add(-setBy), file.Start.ClockBase.Add(-setBy)
		CompareOld(t.Context(), state, &file)
		if len(file.Run.Findings) != want {
			t.Errorf("set by %v: %v", setBy, file.Run.Findings)
		}
	}
}

func TestAWholeSurveyNeedsNoClock(t *testing.T) {
	for _, setBy := range []time.Duration{-time.Hour, time.Hour} {
		state, file := newRun(t)
		plant(t, file, "old")
		Survey(t.Context(), &file, checkout.User{}, time.Hour)
		plant(t, file, "new")
		file.Run.StartedAt, file.Start.ClockBase = time.Now().Add(-setBy), file.Start.ClockBase.Add(-setBy)
		CompareOld(t.Context(), state, &file)
		if got := fmt.Sprint(pathsOf(Standing(t.Context(), file))); got != "[new/.git/hooks/update]" {
			t.Errorf("set by %v: %s", setBy, got)
		}
	}
}

func TestNoFindingHidesBehindOthers(t *testing.T) {
	state, file := newRun(t)
	Survey(t.Context(), &file, checkout.User{}, time.Hour)
	for i := range maxFindings + 1 {
		plant(t, file, fmt.Sprint("decoys/", i))
	}
	plant(t, file, "the/last/one")
	CompareOld(t.Context(), state, &file)
	must(t, os.RemoveAll(file.Run.Workspace+"/decoys"))
	if got := Standing(t.Context(), file); len(got) != 1 || got[0] != overflow {
		t.Errorf("got %v", got)
	}
	must(t, os.RemoveAll(file.Run.Workspace+"/the"))
	if got := Standing(t.Context(), file); len(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestPruningGoesByTheOrderOfRunsAndSparesTheUnfinished(t *testing.T) {
	state, _ := newRun(t)
	now := time.Now()
	for i, id := range []string{"running", "uncompared", "wanted", "old", "second", "newest"} {
		at := now.Add(-time.Duration(i) * time.Hour) // the clock is set back before each
		file := record.RunFile{Run: record.Run{RunID: id, StartedAt: at, EndedAt: at}, Uncompared: id == "uncompared"}
		if id == "running" {
			file.Run.EndedAt = time.Time{}
		}
		record.PlaceLast(state, &file)
		must(t, record.SaveRun(state, file))
		writeOldStart(t, state, file, `"files":{}`)
	}
	record.PruneRuns(state, 2, func(file record.RunFile) bool { return file.Run.RunID == "wanted" })
	files, _, err := record.Runs(state)
	var got []string
	for _, file := range files {
		_, unread := record.OldStart(state, file)
		got, err = append(got, file.Run.RunID), cmp.Or(err, unread)
	}
	if fmt.Sprint(got) != "[newest second wanted uncompared running]" || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWhatAConfinedRunPlantsIsFoundWhereverItMayWrite(t *testing.T) {
	state, file := newRun(t)
	root := file.Run.Workspace
	write := func(path, text string) {
		path = filepath.Join(root, path)
		must(t, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
	}
	for _, path := range []string{"work/.git/HEAD", "code/old/.git/hooks/update", "code/shared/.git/HEAD"} {
		write(path, "x")
	}
	file.Run.Workspace, file.Run.Authority.Unrestricted = root+"/work", true
	file.Writable = []checkout.Area{
		{Dir: root + "/work"}, {Dir: root + "/code", Except: []string{root + "/code/hidden"}}, {Dir: root + "/absent"},
	}
	start(&file)
	Survey(t.Context(), &file, checkout.User{Home: root}, time.Hour)
	writeOldStart(t, state, file, `"files":{}`)

	// A sandbox's placeholders are empty folders.
	for _, path := range []string{".git/hooks", ".openclaw/worktree-setup.sh", ".openclaw/sandbox-skills/skills"} {
		must(t, os.MkdirAll(filepath.Join(file.Run.Workspace, path), 0o700))
	}
	// The worker could have written none of these.
	for _, path := range []string{"code/hidden/.git/hooks/update", "other/.git/hooks/update"} {
		write(path, "x")
	}
	write(".gitconfig", "[core]\n\tpager = less\n")
	write("code/old/.git/index", "a commit")
	CompareOld(t.Context(), state, &file)
	if run := file.Run; len(run.Findings)+len(run.Changed)+len(run.Uncertain) > 0 {
		t.Fatalf("honest work left %+v", run)
	}

	write("work/a/b/c/d/e/.git/hooks/update", "x")
	write("work/.git/commondir", "../elsewhere")
	write("work/elsewhere/hooks/update", "x")
	write("code/new/.git/hooks/update", "x")
	write("code/shared/.openclaw/worktree-setup.sh", "x")
	CompareOld(t.Context(), state, &file)
	want := []string{
		"../code/new/.git/hooks/update", "../code/shared/.openclaw/worktree-setup.sh", "a/b/c/d/e/.git/hooks/update",
		"elsewhere/hooks/update",
	}
	if got := slices.Sorted(slices.Values(pathsOf(Standing(t.Context(), file)))); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestTheSearchOfGrantedFoldersIsBounded(t *testing.T) {
	state, file := newRun(t)
	granted := testenv.Root(t)
	for i := range checkout.MaxOtherFolders {
		must(t, os.Mkdir(filepath.Join(granted, strconv.Itoa(i)), 0o700))
	}
	file.Writable = []checkout.Area{{Dir: granted}}
	writeOldStart(t, state, file, `"files":{}`)
	CompareOld(t.Context(), state, &file)
	if len(file.Run.Uncertain) != 1 || !strings.Contains(file.Run.Uncertain[0], "only the nearest") {
		t.Errorf("got %q", file.Run.Uncertain)
	}
}
