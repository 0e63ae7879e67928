package store_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/store"
)

type note struct {
	store.Header
	Text string `json:"text"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteReplacesAPrivateFile(t *testing.T) {
	for format, want := range map[store.Format]string{
		{Version: 2}:            "{\n  \"version\": 2,\n  \"text\": \"new\"\n}\n",
		{Version: 2, Hot: true}: `{"version":2,"text":"new"}` + "\n",
	} {
		folder := filepath.Join(t.TempDir(), "remit", "notes")
		path := filepath.Join(folder, "a.json")
		must(t, format.Write(path, &note{Text: "old"}))
		must(t, format.Write(path, &note{Text: "new"}))
		if text, _ := os.ReadFile(path); string(text) != want {
			t.Errorf("%+v wrote %q", format, text)
		}
		if left, _ := os.ReadDir(folder); len(left) != 1 {
			t.Errorf("%+v left %v", format, left)
		}
		for name, mode := range map[string]fs.FileMode{path: 0o600, folder: 0o700, filepath.Dir(folder): 0o700} {
			info, err := os.Stat(name)
			must(t, err)
			if runtime.GOOS != "windows" && info.Mode().Perm() != mode {
				t.Errorf("%s has mode %v", name, info.Mode())
			}
		}
	}
}

func TestRootWritesForTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	state := t.TempDir()
	must(t, os.Chown(state, 1234, 1234))
	path := filepath.Join(state, "remit", "a.json")
	must(t, store.Format{Version: 1, Hot: true}.Write(path, &note{}))
	for _, name := range []string{path, filepath.Dir(path)} {
		info, err := os.Stat(name)
		must(t, err)
		if uid, _, _ := fileowner.IDs(info); uid != 1234 {
			t.Errorf("%s belongs to %d", name, uid)
		}
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(folder, "taken", "inside"), 0o700))
	err := store.Replace(filepath.Join(folder, "taken"), []byte("text"))
	if left, _ := os.ReadDir(folder); err == nil || len(left) != 1 {
		t.Errorf("got %v, and it left %v", err, left)
	}
}

func TestReadTellsWhatIsWrong(t *testing.T) {
	format, path := store.Format{Version: 2}, filepath.Join(t.TempDir(), "a.json")
	if err := format.Read(path, &note{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file: %v", err)
	}
	for text, want := range map[string]error{
		`{"version": 1, "text": "a"}`:             nil,
		`{"version": 2, "text": "a", "later": 1}`: nil,
		`{"version": 3, "text": "a"}`:             store.ErrNewer,
		`{"version": 3, "text": ["a"]}`:           store.ErrNewer,
		`{"version": 2, "text": ["a"]}`:           store.ErrDamaged,
		`{"version": 2, "te`:                      store.ErrDamaged,
		`{"text": "a"}`:                           store.ErrDamaged,
		``:                                        store.ErrDamaged,
	} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		var got note
		if err := format.Read(path, &got); !errors.Is(err, want) || err == nil && got.Text != "a" {
			t.Errorf("%s gives %+v and %v, want %v", text, got, err, want)
		}
	}
}
