package record

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/policy"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func list(t *testing.T, state statedir.State, filter Filter) Listing {
	t.Helper()
	listing, err := List(t.Context(), state, filter)
	must(t, err)
	return listing
}

func add(t testing.TB, state statedir.State, record Record) {
	t.Helper()
	if _, err := Append(t.Context(), state, record); err != nil {
		t.Error(err)
	}
}

func TestVersion1Opens(t *testing.T) {
	const card = "202d8b63-0000-4000-8000-000000000002"
	want := Record{
		Version: 1, ID: "5f0c2a9e41b7d386", Time: time.Date(2026, 10, 2, 9, 30, 0, 250e6, time.UTC),
		CardID: card, Title: "Ship \x1b[31mit", Agent: "builder", Caller: "operator.write",
		SessionKey: "agent:builder:subagent:workboard-default-" + card, RunID: "workboard:" + card + ":1790933400000",
		Authority: policy.Authority{Roots: []string{"/srv/builder"}, Writable: true}, Mode: ModeEnforce, Source: SourceHook,
		Reasons:  []Reason{{Code: "sandbox.drift", Message: "The container has an extra mount."}},
		Warnings: []string{"sandbox.neighbor"}, Blocked: true, PolicyDigest: "sha256:22",
	}
	got := list(t, statedir.State{Dir: "testdata/v1"}, Filter{})
	if len(got.Decisions) != 3 || got.Damaged != 0 || !reflect.DeepEqual(got.Decisions[1], want) {
		t.Fatalf("got %+v", got)
	}
	state := statedir.State{Dir: t.TempDir()}
	add(t, state, want)
	if got := list(t, state, Filter{}).Decisions; !reflect.DeepEqual(got, []Record{want}) {
		t.Errorf("written again, it reads %+v", got)
	}
}

func TestWritersAtOnceLoseNothingAcrossARotation(t *testing.T) {
	state := statedir.State{Dir: t.TempDir()}
	var writers sync.WaitGroup
	for writer := range 8 {
		writers.Go(func() {
			for i := range 20 {
				if err := appendLine(t.Context(), state, fmt.Appendf(nil, "{\"version\":1,\"id\":\"%d-%02d\"}\n", writer, i),
					3000); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	_, err := os.Stat(state.Path(statedir.RemitDir, olderFile))
	must(t, err)
	if got := list(t, state, Filter{}); len(got.Decisions) != 160 || got.Damaged != 0 {
		t.Errorf("%d records and %d damaged lines", len(got.Decisions), got.Damaged)
	}
}

func TestOldestGoFirst(t *testing.T) {
	state := statedir.State{Dir: t.TempDir()}
	for i := range 100 {
		must(t, appendLine(t.Context(), state, fmt.Appendf(nil, "{\"version\":1,\"id\":\"%03d\"}\n", i), 251))
	}
	got := list(t, state, Filter{}).Decisions
	if len(got) != 20 || got[0].ID != "099" || got[19].ID != "080" {
		t.Errorf("kept %+v", got)
	}
}

func TestAKilledWriterCostsOnlyItsOwnLine(t *testing.T) {
	state := statedir.State{Dir: t.TempDir()}
	add(t, state, Record{ID: "before"})
	must(t, appendLine(t.Context(), state, []byte(`{"version":1,"id":"cut`), maxFileBytes))
	if got := list(t, state, Filter{}); len(got.Decisions) != 1 || got.Damaged != 0 {
		t.Errorf("with a line unfinished: %+v", got)
	}
	add(t, state, Record{ID: "after"})
	if got := list(t, state, Filter{}); len(got.Decisions) != 2 || got.Decisions[0].ID != "after" || got.Damaged != 1 {
		t.Errorf("after the next write: %+v", got)
	}
}

func TestAHugeRecordIsShortened(t *testing.T) {
	state := statedir.State{Dir: t.TempDir()}
	reasons := make([]Reason, 1000)
	reasons[0].Message = strings.Repeat("€", 1<<20)
	add(t, state, Record{Reasons: reasons})
	got := list(t, state, Filter{}).Decisions[0]
	if !got.Shortened || len(got.Reasons) != maxItems ||
		got.Reasons[0].Message != strings.Repeat("€", maxTextBytes/3) || got.ID == "" {
		t.Errorf("got %+v", got)
	}
	if len(reasons[0].Message) != 3<<20 {
		t.Error("the caller's record was changed")
	}
}

func TestFilesArePrivateToTheStatesOwner(t *testing.T) {
	testenv.Need(t, runtime.GOOS != "windows" && os.Geteuid() == 0, "root")
	state := statedir.State{Dir: t.TempDir()}
	must(t, os.Chown(state.Dir, 1234, 5678))
	add(t, state, Record{})
	for name, mode := range map[string]os.FileMode{".": 0o700, newerFile: 0o600, lockFile: 0o600} {
		info, err := os.Stat(state.Path(statedir.RemitDir, name))
		must(t, err)
		if uid, gid, _ := fileowner.IDs(info); uid != 1234 || gid != 5678 || info.Mode().Perm() != mode {
			t.Errorf("%s is %d:%d %v", name, uid, gid, info.Mode())
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	state := statedir.State{Dir: b.TempDir()}
	for b.Loop() {
		add(b, state, Record{Title: "A card"})
	}
}

func TestFollowGivesEachDecisionOnceAndInOrder(t *testing.T) {
	state := statedir.State{Dir: t.TempDir()}
	for i, title := range []string{"beyond the limit", "first", "second"} {
		add(t, state, Record{Title: title, Time: time.Now().Add(time.Duration(i-3) * time.Second)})
	}
	var got []string
	enough := errors.New("enough")
	err := Follow(t.Context(), state, Filter{Limit: 2, Allow: new(false)}, func(r Record) error {
		got = append(got, r.Title)
		switch r.Title {
		case "second":
			add(t, state, Record{Title: "filtered out", Time: time.Now(), Allow: true})
			add(t, state, Record{Title: "third", Time: time.Now().Add(-time.Hour)})
		case "third":
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) || strings.Join(got, ", ") != "first, second, third" {
		t.Errorf("%q, %v", got, err)
	}
}
