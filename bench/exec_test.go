//go:build e2e && linux

package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
)

// grantedAgent is an installation whose agent works in a checkout, and may write some folders.
type grantedAgent struct {
	root string
	env  []string
}

// newGrantedAgent spreads the files over the grants, a hundred to a folder.
func newGrantedAgent(b *testing.B, grants, files int) grantedAgent {
	testenv.Bubblewrap(b)
	root := testenv.Root(b)
	write := func(name, text string) {
		path := filepath.Join(root, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			b.Fatal(err)
		}
	}
	var granted []string
	for i := range grants {
		granted = append(granted, fmt.Sprintf("%q", fmt.Sprintf("%s/data/%d", root, i)))
	}
	for i := range files {
		write(fmt.Sprintf("data/%d/%d/%d", i%grants, i/grants/100, i), "")
	}
	write("work/readme", "")
	testenv.Git(b, root+"/work", "init", "--quiet")
	write("home/.openclaw/openclaw.json", fmt.Sprintf(`{agents: {defaults: {workspace: %q}}}`, root+"/work"))
	write("home/.openclaw/remit/grants.json5", `{agents: {main: {write: [`+strings.Join(granted, ",")+`]}}}`)
	return grantedAgent{root, []string{
		"HOME=" + root + "/home", "DOCKER_HOST=unix://" + root + "/no-engine.sock", "OPENCLAW_GATEWAY_PORT=1",
		"PATH=/usr/bin:/bin",
	}}
}

func (a grantedAgent) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = a.env, a.root+"/work"
	return cmd
}

func (a grantedAgent) timeExec(b *testing.B) time.Duration {
	return median(b, 21, 0, func() *exec.Cmd {
		return a.command(testenv.Binary(b), "exec", "--agent", "main", "--", "true")
	})
}

func BenchmarkExecAgainstSrt(b *testing.B) {
	srt := os.Getenv("REMIT_BENCH_SRT")
	testenv.Need(b, srt != "", "srt, which make bench installs")
	agent := newGrantedAgent(b, 5, 1000)
	peer := agent
	peer.env = append(peer.env, "PATH="+filepath.Dir(srt)+":/usr/bin:/bin")
	theirs := median(b, 11, 0, func() *exec.Cmd { return peer.command(srt, "true") })
	ratio("srt true / remit exec true", theirs, agent.timeExec(b), "at least", 4)
}

func BenchmarkExecByWhatIsGranted(b *testing.B) {
	few := newGrantedAgent(b, 5, 1000)
	manyFiles := newGrantedAgent(b, 5, 100_000)
	manyGrants := newGrantedAgent(b, 200, 1000)
	base := few.timeExec(b)
	ratio("remit exec true, 100,000 files / 1,000 files", manyFiles.timeExec(b), base, "at most", 1.15)
	// This one has no target. Each grant is a mount, and bubblewrap reads the table of all mounts for each.
	fmt.Printf("remit exec true, 200 grants / 5 grants = %.2f\n", float64(manyGrants.timeExec(b))/float64(base))
}
