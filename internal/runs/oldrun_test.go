//go:build unix

package runs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
)

// writeOldStart takes the keys other than the folder's name.
func writeOldStart(t *testing.T, state statedir.State, file record.RunFile, keys string) {
	dir, text := record.RunsDir(state), fmt.Sprintf(`{"dir":%q,%s}`, file.Run.Workspace, keys)
	must(t, cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, file.Name()+".start"), []byte(text), 0o600)))
}

func TestAnOldRunIsComparedWithItsStart(t *testing.T) {
	t.Parallel()
	g := newGitRun(t, oneCommit+"put dirty old; put gone old; put kept old; chmod 644 *")
	state, file := statedir.State{Dir: t.TempDir()}, record.RunFile{Run: g.file.Run}
	old := fmt.Sprintf(`{"m":420,"s":"4 1 1","b":%q}`, g.sh("git hash-object a"))
	writeOldStart(t, state, file, fmt.Sprintf(`"files":{"a":%s,"b":%[1]s,"dirty":%[1]s,"gone":%[1]s,"kept":%[1]s},`+
		`"head":%q,"branches":{"main":%[2]q}`, old, g.sh("git rev-parse main")))
	g.sh("umask 22; rm gone; put dirty; put more; save; " + aside)
	CompareOld(t.Context(), state, &file)
	const want = "[] [] [a:changed b:removed d/c:added dirty:changed gone:removed more:added]"
	if got := g.described(file.Run); got != want || len(file.Run.Uncertain) > 0 {
		t.Errorf("got %s %q", got, file.Run.Uncertain)
	}
}
