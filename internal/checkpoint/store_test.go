package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func tempDir(t testing.TB) string { return must(filepath.EvalSymlinks(t.TempDir())) }

func newState(t testing.TB) statedir.State { return statedir.State{Dir: tempDir(t)} }

func open(t testing.TB, state statedir.State) *Store {
	t.Helper()
	s, err := Open(t.Context(), state)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// noise cannot be compressed.
func noise(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, seed))).Read(data)
	return data
}

func file(content string) State {
	return State{Kind: File, Mode: 0o644, Content: sha256.Sum256([]byte(content))}
}

func edit(path string, before, after State) Edit {
	return Edit{Delta: Delta{Path: path, Before: before, After: after}, By: ByTool}
}

func keep(t testing.TB, s *Store, content []byte) State {
	t.Helper()
	batch := s.NewBatch(t.Context())
	id, kept := batch.Keep(content)
	check(t, batch.Flush())
	equal(t, kept, true)
	return State{Kind: File, Content: id}
}

func recordEdits(t testing.TB, s *Store, run string, edits ...Edit) {
	t.Helper()
	check(t, s.Record(t.Context(), Entry{Edits: map[string][]Edit{run: edits}}))
}

func listingsOf(t testing.TB, s *Store, folder string) (all []Listing) {
	t.Helper()
	check(t, s.Listings(t.Context(), folder, func(listing Listing) { all = append(all, listing) }))
	return all
}

func TestContentsComeBack(t *testing.T) {
	s, dir := open(t, newState(t)), tempDir(t)
	for _, size := range []int{0, 1, pieceBytes - 1, pieceBytes, pieceBytes + 1, 3 * pieceBytes, MaxFileBytes} {
		path := filepath.Join(dir, "file")
		check(t, os.WriteFile(path, noise(size, size), 0o600))
		captured := s.Capture(t.Context(), path)
		equal(t, captured.Gap, 0)
		equal(t, captured.Content, sha256.Sum256(noise(size, size)))
		batched := keep(t, s, noise(-size, size))
		if !bytes.Equal(must(s.Content(t.Context(), captured.Content)), noise(size, size)) ||
			!bytes.Equal(must(s.Content(t.Context(), batched.Content)), noise(-size, size)) {
			t.Errorf("%d bytes came back changed", size)
		}
	}
	_, err := s.Content(t.Context(), ID{1})
	equal(t, errors.Is(err, ErrGone), true)
	equal(t, s.Has(t.Context(), ID{1}), false)
}

func TestABatchIsFilledSideBySide(t *testing.T) {
	s := open(t, newState(t))
	batch, ids := s.NewBatch(t.Context()), make([]ID, 3*stepRows)
	// Every other one is a repeat, and a few are split.
	content := func(i int) []byte { return noise(i/2, 3000+i/2%100/99*4*pieceBytes) }
	var filling sync.WaitGroup
	for first := range 3 {
		filling.Go(func() {
			for i := first; i < len(ids); i += 3 {
				ids[i], _ = batch.Keep(content(i))
			}
		})
	}
	filling.Wait()
	check(t, batch.Flush())
	for i, id := range ids {
		equal(t, bytes.Equal(must(s.Content(t.Context(), id)), content(i)), true)
	}
}

func TestAnEntryComesBack(t *testing.T) {
	state, ctx := newState(t), t.Context()
	s := open(t, state)
	odd := State{
		Kind: Link, Gap: NoRoom, Mode: os.ModeSetuid | 0o751, UID: 1<<32 - 1, GID: 7, Content: ID{9},
		Stamp: Stamp{Inode: 1<<64 - 1, Size: 5, Modified: -1 << 63, Touched: 1<<63 - 1},
	}
	at := time.Unix(1_800_000_000, 5)
	edits := []Edit{{Delta{"/w/\xff\n", odd, file("a"), at}, ByCommand, []string{"other"}, true}}
	moves := []Move{{"/w/\xfe", "HEAD", "", "abc", []string{"other"}}}
	listings := []Listing{{Folder: "/w\x00x", Dir: ""}, {Folder: "/w\x00x", Dir: "\xff", Entries: []Named{{"\xfd", odd}}}}
	calls := []OpenCall{{
		"c", "run", "shown", ByTool, at, at.Add(1), []checkout.Area{{Dir: "/\xff", Except: []string{"/\xff/x"}}},
		[]string{"/r"}, []Named{{"/f", odd}}, true, true,
	}}
	check(t, s.Record(ctx, Entry{
		Edits: map[string][]Edit{"run": edits}, Moves: map[string][]Move{"run": moves}, Listings: listings, Opened: calls,
	}))
	check(t, s.Sync(ctx))
	reader := must(OpenToRead(ctx, state))
	defer reader.Close()
	equal(t, must(reader.Edits(ctx, "run")), edits)
	equal(t, must(reader.Moves(ctx, "run")), moves)
	equal(t, listingsOf(t, reader, "/w\x00x"), listings)
	equal(t, must(reader.OpenCalls(ctx)), calls)

	check(t,
		s.Record(ctx, Entry{Closed: []string{"c"}, Listings: []Listing{{Folder: "/w\x00x", Dir: "\xff", Gone: true}}}))
	equal(t, must(reader.OpenCalls(ctx)), nil)
	equal(t, listingsOf(t, reader, "/w\x00x"), listings[:1])
}

func TestRunsAt(t *testing.T) {
	s := open(t, newState(t))
	for run, path := range map[string]string{"at": "/w/a", "below": "/w/a/\xff", "beside": "/w/a.b", "next": "/w/a0"} {
		recordEdits(t, s, run, edit(filepath.FromSlash(path), State{}, file("x")))
	}
	for path, want := range map[string][]string{
		"/w/a": {"at", "below"}, "/w/a/\xff": {"below"}, "/": {"at", "below", "beside", "next"}, "/w/%": nil,
	} {
		equal(t, must(s.RunsAt(t.Context(), filepath.FromSlash(path))), want)
	}
}

func manyEntries(count int) (entries []Named) {
	for i := range count {
		name := fmt.Sprintf("file-%06d", i)
		entries = append(entries, Named{name, file(name)})
	}
	return entries
}

func TestALongListingIsRewrittenOnlyInPart(t *testing.T) {
	s, entries := open(t, newState(t)), manyEntries(20_000)
	save := func() int64 {
		before := sizeOf(s.path + "-wal")
		check(t, s.Record(t.Context(), Entry{Listings: []Listing{{Folder: "f", Dir: ".", Entries: entries}}}))
		equal(t, slices.Equal(listingsOf(t, s, "f")[0].Entries, entries), true)
		return sizeOf(s.path+"-wal") - before
	}
	whole := save()
	entries = slices.Delete(entries, 5, 6)
	entries[10_000].State = file("changed")
	if part := save(); part > whole/4 {
		t.Errorf("two changes wrote %d bytes, and the whole %d", part, whole)
	}
	entries = entries[7000:7003]
	save()
}

func TestAnAbsentStoreReadsAsEmpty(t *testing.T) {
	state, ctx := newState(t), t.Context()
	s := must(OpenToRead(ctx, state))
	defer s.Close()
	path := filepath.Join(tempDir(t), "file")
	check(t, os.WriteFile(path, []byte("a"), 0o600))
	captured := s.Capture(ctx, path)
	equal(t, captured.Content, file("a").Content)
	equal(t, captured.Gap, 0)
	equal(t, s.Has(ctx, captured.Content), false)
	equal(t, must(s.Edits(ctx, "run")), nil)
	equal(t, s.Record(ctx, Entry{}), errReadOnly)
	equal(t, len(must(os.ReadDir(state.Dir))), 0)
	equal(t, s.Replaced(), false)
	open(t, state)
	equal(t, s.Replaced(), true)
}
