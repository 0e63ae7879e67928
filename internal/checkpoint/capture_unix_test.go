//go:build unix

package checkpoint

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
)

func TestCaptureTellsKinds(t *testing.T) {
	s, dir := open(t, newState(t)), tempDir(t)
	at := func(name string) string { return filepath.Join(dir, name) }
	check(t, os.MkdirAll(at("real/.git"), 0o700))
	check(t, os.WriteFile(at("real/key"), []byte("secret"), 0o600))
	check(t, os.Chmod(at("real/key"), 0o750|os.ModeSetuid))
	check(t, os.WriteFile(at(".git"), nil, 0o600))
	check(t, os.WriteFile(at("large"), nil, 0o600))
	check(t, os.Truncate(at("large"), MaxFileBytes+1))
	check(t, os.Symlink("real", at("way")))
	check(t, os.Symlink("real/key", at("link")))
	check(t, unix.Mkfifo(at("pipe"), 0o600))
	for name, want := range map[string]Kind{
		"real": Folder, "real/.git": Repository, ".git": File, "way": Link, "pipe": Special, "large": File,
		"way/key": Absent, "way/.git": Absent, "pipe/x": Absent, "large/x": Absent, "none/x": Absent, "none": Absent,
		strings.Repeat("n", 300): Absent,
	} {
		if got := s.Capture(t.Context(), at(name)); got.Kind != want || want == Absent && got != (State{}) {
			t.Errorf("%s: got %+v, want kind %d", name, got, want)
		}
	}
	equal(t, s.Capture(t.Context(), "/").Kind, Folder)
	equal(t, s.Capture(t.Context(), at("large")).Gap, TooLarge)
	equal(t, string(must(s.Content(t.Context(), s.Capture(t.Context(), at("link")).Content))), "real/key")
	_, err := OpenDir(at("way/.git"))
	equal(t, IsAbsent(err), true)
	opened := must(OpenDir(at("real")))
	defer opened.Close()
	hashed := HashAt(opened, "key")
	equal(t, s.Has(t.Context(), file("secret").Content), false)
	equal(t, s.Capture(t.Context(), at("real/key")), hashed)
	equal(t, s.Has(t.Context(), file("secret").Content), true)
	equal(t, hashed.Mode, 0o750|os.ModeSetuid)
}

func TestTheStoreDoesNotReadItself(t *testing.T) {
	s, other := open(t, newState(t)), filepath.Join(tempDir(t), databaseName)
	check(t, os.WriteFile(other, []byte("a"), 0o600))
	equal(t, s.Capture(t.Context(), s.path+"-shm").Gap, Unreadable)
	equal(t, s.Capture(t.Context(), other).Content, file("a").Content)
}

// meanwhile repeats a change until the test ends.
func meanwhile(t *testing.T, change func()) {
	var done atomic.Bool
	var changing sync.WaitGroup
	changing.Go(func() {
		for !done.Load() {
			change()
		}
	})
	t.Cleanup(func() {
		done.Store(true)
		changing.Wait()
	})
}

func TestCaptureIsNotLedAstrayBySwaps(t *testing.T) {
	s, dir, outside := open(t, newState(t)), tempDir(t), tempDir(t)
	at := func(name string) string { return filepath.Join(dir, name) }
	check(t, os.WriteFile(filepath.Join(outside, "key"), []byte("secret"), 0o600))
	check(t, os.Mkdir(at("folder"), 0o700))
	check(t, os.Symlink(outside, at("way")))
	check(t, os.WriteFile(at("file"), []byte("own"), 0o600))
	check(t, os.Symlink(filepath.Join(outside, "key"), at("link")))
	check(t, unix.Mkfifo(at("pipe"), 0o600))
	visit := func(name, place string) {
		_ = os.Rename(at(name), at(place))
		_ = os.Rename(at(place), at(name))
	}
	meanwhile(t, func() {
		visit("way", "sub")
		_ = os.Rename(at("folder"), at("sub"))
		for _, name := range []string{"file", "link", "file", "pipe"} {
			visit(name, "sub/key")
		}
		_ = os.Rename(at("sub"), at("folder"))
	})
	for range 5000 {
		got := s.Capture(t.Context(), at("sub/key"))
		if got.Kind == File && got.Gap == 0 {
			equal(t, got.Content, file("own").Content)
		}
	}
	equal(t, s.Has(t.Context(), file("secret").Content), false)
}

func TestAFileThatChangesIsKeptAsItWasRead(t *testing.T) {
	s, path := open(t, newState(t)), filepath.Join(tempDir(t), "log")
	data := noise(1, 2*pieceBytes+5)
	check(t, os.WriteFile(path, data, 0o600))
	meanwhile(t, func() { _ = os.WriteFile(path, data, 0o600) })
	for range 30 {
		got := s.Capture(t.Context(), path)
		equal(t, got.Gap, 0)
		equal(t, len(must(s.Content(t.Context(), got.Content))) <= len(data), true)
	}
}

func TestASourceThatEndsEarlyIsKept(t *testing.T) {
	s := open(t, newState(t))
	for _, size := range []int{0, 5, pieceBytes, pieceBytes + 5} {
		batch := s.NewBatch(t.Context())
		id, kept, err := batch.keeper().take(bytes.NewReader(noise(size, size)), 3*pieceBytes)
		check(t, err)
		check(t, batch.Flush())
		equal(t, kept && bytes.Equal(must(s.Content(t.Context(), id)), noise(size, size)), true)
	}
}

func TestAFileThatGrowsCostsOnlyItsEnd(t *testing.T) {
	s, data := open(t, newState(t)), noise(1, 4<<20)
	keep(t, s, data[:len(data)-10])
	before := must(s.Size(t.Context()))
	keep(t, s, data)
	equal(t, must(s.Size(t.Context()))-before < 2*pieceBytes, true)
}
