package livegateway

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// account is the user that a Gateway runs as.
type account struct{ uid, gid int }

// ordinary stands in for root. It is not nobody, whom a user namespace shows as the owner of every foreign file.
var ordinary = account{4242, 4242}

func accountFor(options Options) account {
	if options.LikeAHost && os.Getuid() == 0 {
		return ordinary
	}
	return account{os.Getuid(), os.Getgid()}
}

// WriteFile writes a file, and the folders above it, as the Gateway's user would.
func (g *Gateway) WriteFile(t testing.TB, path, text string, mode fs.FileMode) {
	t.Helper()
	g.Mkdir(t, filepath.Dir(path))
	draft := g.path(rand.Text()) // so that nobody sees the file half written, or with another owner
	must(t, os.WriteFile(draft, []byte(text), mode))
	g.Own(t, draft)
	must(t, os.Rename(draft, path))
}

// Mkdir makes a folder, and those above it, as the Gateway's user would.
func (g *Gateway) Mkdir(t testing.TB, path string) {
	t.Helper()
	_, err := os.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
		return
	}
	g.Mkdir(t, filepath.Dir(path))
	must(t, os.Mkdir(path, 0o755))
	g.Own(t, path)
}

// Own gives the Gateway's user a file or a tree that the test has made.
func (g *Gateway) Own(t testing.TB, tree string) {
	t.Helper()
	must(t, filepath.WalkDir(tree, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, g.user.uid, g.user.gid)
	}))
}

// userArguments are those of docker run for the Gateway's user, whose other group opens the engine's socket.
func (g *Gateway) userArguments(t testing.TB) []string {
	t.Helper()
	group := testenv.Run(t, exec.Command("stat", "--dereference", "--format=%g", engineSocket(t)))
	return []string{fmt.Sprintf("--user=%d:%d", g.user.uid, g.user.gid), "--group-add=" + strings.TrimSpace(group.Stdout)}
}

// userVolumes name the Gateway's user, and its home.
func (g *Gateway) userVolumes(t testing.TB) []string {
	t.Helper()
	users := fmt.Sprintf("root:x:0:0::/root:/bin/sh\nuser:x:%d:%d::%s:/bin/sh\n", g.user.uid, g.user.gid, g.Home)
	must(t, os.WriteFile(g.path("passwd"), []byte(users), 0o644))
	must(t, os.WriteFile(g.path("group"), fmt.Appendf(nil, "root:x:0:\nuser:x:%d:\n", g.user.gid), 0o644))
	return []string{g.path("passwd") + ":/etc/passwd:ro", g.path("group") + ":/etc/group:ro"}
}
