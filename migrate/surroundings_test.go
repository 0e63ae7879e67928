package migrate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestDamageDeepInAFileIsFound(t *testing.T) {
	const pageSize = 4096
	inPage := func(name string, change func(page []byte)) func(install, string, []byte) []byte {
		return func(in install, file string, content []byte) []byte {
			root, err := strconv.Atoi(in.text(file, "SELECT rootpage FROM sqlite_schema WHERE name = '"+name+"'"))
			check(in.t, err)
			change(content[(root-1)*pageSize:][:pageSize])
			return content
		}
	}
	for _, c := range []struct {
		name, file, sound string
		spoil             func(in install, file string, content []byte) []byte
	}{
		{"last bytes cut", sidecarDB, "flow_runs", func(_ install, _ string, b []byte) []byte { return b[:len(b)-3] }},
		{"cut to nothing", flowsDB, cardsSource, func(install, string, []byte) []byte { return nil }},
		{"another program's table", sharedDB, cardsSource, inPage("unrelated", func(page []byte) { clear(page) })},
		{"an index that hides a card", sidecarDB, "flow_runs",
			inPage("sqlite_autoindex_plugin_state_entries_1", func(page []byte) {
				copy(page, bytes.ReplaceAll(page, []byte("cardsown0"), []byte("cardzown0")))
			})},
		{"emptied beside its WAL", sharedDB, cardsSource, func(in install, file string, _ []byte) []byte {
			in.write(file+"-wal", []byte("the only copy"))
			return nil
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			in := mixedState(t, false)
			in.exec(sharedDB, "CREATE TABLE unrelated AS SELECT 1")
			content, err := os.ReadFile(in.path(c.file))
			check(t, err)
			in.write(c.file, c.spoil(in, c.file, content))
			before := in.files()
			result := in.migrate()
			equal(t, "problems", len(result.Problems), 1)
			equal(t, "problem", result.Problems[0].File+" "+result.Problems[0].Code, c.file+" corrupt")
			equal(t, "sound records moved",
				slices.ContainsFunc(result.Sources, func(s Tally) bool { return s.Source == c.sound && s.Migrated > 0 }), true)
			in.refuses(in.fixCommand(), c.file)
			for _, path := range []string{in.path(c.file), in.path(c.file + "-wal")} {
				equal(t, path, in.files()[path], before[path])
			}
		})
	}
}

func TestNoSymlinkLeadsAWriteOutside(t *testing.T) {
	start := mixedState(t, true)
	for _, name := range []string{
		sidecarDB, sharedDB, boardDB, boardDB + "-wal", sharedDB + "-shm", flowsDB + "-journal",
		"flows", "state", "plugins", "remit", "remit/backups", "tmp",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in, outside := start.clone(t), install{t, t.TempDir()}
			switch {
			case exists(in.path(name)):
				check(t, os.Rename(in.path(name), outside.path("it")))
			case strings.Contains(name, ".sqlite"):
				outside.write("it", []byte("precious"))
			default:
				outside.write("it/.partial/file", []byte("precious"))
			}
			check(t, os.MkdirAll(filepath.Dir(in.path(name)), 0o700))
			testenv.Need(t, os.Symlink(outside.path("it"), in.path(name)) == nil, "symlinks")
			before := outside.files()
			in.refuses(in.fixCommand(), "symlink", in.path(name))
			equal(t, "the files outside", outside.files(), before)
		})
	}
}

func TestSymlinksThatStayInsideAreFollowed(t *testing.T) {
	t.Parallel()
	in := mixedState(t, true)
	want := in.undisturbed()
	check(t, os.Rename(in.path("plugins"), in.path("moved")))
	testenv.Need(
		t, os.Symlink("moved", in.path("plugins")) == nil && os.Symlink(in.dir, in.dir+".link") == nil, "symlinks",
	)
	install{t, in.dir + ".link"}.finishes(want)
}

func TestRemoteFileSystemsGetNoNewWAL(t *testing.T) {
	for kind, remote := range map[string]bool{
		"nfs4": true, "cifs": true, "smbfs": true, "virtiofs": true, "9p": true, "ext4": false,
	} {
		for _, found := range []string{"wal", "delete"} {
			t.Run(kind+"/"+found, func(t *testing.T) {
				t.Parallel()
				in := mixedState(t, false)
				in.exec(sharedDB, "PRAGMA journal_mode = "+found)
				result, err := execute(t.Context(), in.options(), &run{fileSystem: func(string) string { return kind }})
				check(t, err)
				equal(t, "warned", result.RemoteFileSystem == kind, remote)
				equal(t, "the mode found", in.text(sharedDB, "PRAGMA journal_mode"), found)
				equal(t, "the new board is WAL", in.text(boardDB, "PRAGMA journal_mode") == "wal", !remote)
			})
		}
	}
}

func TestTheReceiptNamesTheOldestRelease(t *testing.T) {
	t.Parallel()
	for version, want := range map[int]string{
		0: "2026.6.1", 1: "2026.6.1", 3: "2026.7.2-beta.2", 4: "2026.9.6", 18: "2026.9.6", 19: "",
	} {
		in := copyCase(t, "shared-session")
		in.exec(sharedDB, fmt.Sprint("PRAGMA user_version = ", version))
		equal(t, fmt.Sprint("at version ", version), in.migrate().OldestRelease, want)
	}
}
