//go:build linux

package cell

import (
	"bufio"
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/testenv"
)

// remit gives the built binary's command. The site is an ordinary user's from then on, whom root must become.
func (s *site) remit(args ...string) *exec.Cmd {
	s.t.Helper()
	testenv.Bubblewrap(s.t)
	testenv.AsUser(s.t, exec.Command("true"), s.root)
	cmd := exec.Command(testenv.Binary(s.t), args...)
	cmd.Env, cmd.Dir = s.env, s.root
	return cmd
}

func (s *site) sh(script string) *exec.Cmd {
	s.t.Helper()
	return s.remit("exec", "--agent", "a", "--", "sh", "-ec", s.expand(script))
}

// works runs a script that must succeed with no word from remit.
func (s *site) works(script, want string) {
	s.t.Helper()
	got := testenv.Run(s.t, s.sh(script))
	if got.Exit != 0 || strings.TrimSpace(got.Stdout) != s.expand(want) || strings.Contains(got.Stderr, "remit:") {
		s.t.Errorf("%s\ngives %+v, want %q", script, got, want)
	}
}

// begin starts a script, and waits for its first line.
func (s *site) begin(script string) (*exec.Cmd, io.Reader, *bytes.Buffer) {
	s.t.Helper()
	cmd, stderr := s.sh(script), &bytes.Buffer{}
	cmd.Stderr = stderr
	stdout, err := cmd.StdoutPipe()
	must(s.t, err)
	must(s.t, cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Process.Kill() })
	rest := bufio.NewReader(stdout)
	if _, err := rest.ReadString('\n'); err != nil {
		s.t.Fatalf("%v: %s", cmd.Wait(), stderr)
	}
	return cmd, rest, stderr
}

func TestExecExitsAsItsCommandOrWith125(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {b: {raed: []}}}`)
	for line, want := range map[string]testenv.Result{
		"--agent a -- pwd":               {Stdout: "^$ROOT/ws/a\n$"},
		"--agent a -- false --json":      {Exit: 1},
		"--agent A echo --json --agent":  {Stdout: "^--json --agent\n$"},
		"--agent a -- no-such-program":   {Exit: 127, Stderr: "not found"},
		"--agent c -- true --json":       {Exit: 125, Stderr: `unknown agent "c"`},
		"--agent= -- true":               {Exit: 125, Stderr: "unknown agent"},
		"--agent b -- true":              {Exit: 125, Stderr: "raed"},
		"--agent a":                      {Exit: 125, Stderr: "arg"},
		"-- true":                        {Exit: 125, Stderr: "agent"},
		"--agnet a --json -- true":       {Exit: 125, Stderr: "unknown flag", Stdout: `"error"`},
		"--state-dir no --agent a -- ls": {Exit: 125, Stderr: "does not exist"},
	} {
		got := testenv.Run(t, s.remit(strings.Fields("exec "+line)...))
		for _, stream := range [][2]string{{got.Stdout, want.Stdout}, {got.Stderr, want.Stderr}} {
			matches := regexp.MustCompile(s.expand(stream[1])).MatchString(stream[0])
			if got.Exit != want.Exit || !matches || stream[1] == "" && stream[0] != "" {
				t.Errorf("%s gives %+v, want %+v", line, got, want)
			}
		}
	}
}

func TestExecNeedsTheWorkspace(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{never: ["$ROOT/ws"]}`)
	if got := testenv.Run(t, s.sh("true")); got.Exit != 125 ||
		!strings.Contains(got.Stderr, "does not have its workspace") {
		t.Errorf("got %+v", got)
	}
}

func TestExecHidesOtherProfilesAndTheGatewaysVariables(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {read: ["~", "~/.openclaw-dev/workspace"]}}}`)
	for _, name := range []string{
		".env", ".clawdbot/clawdbot.json", ".openclaw-dev/.env", ".openclaw-dev/openclaw.json.bak",
		".openclaw-dev/agents/main/agent/auth-profiles.json", ".openclaw-dev/workspace/notes", "app/.env",
	} {
		s.write("home/"+name, "marker")
	}
	s.works(`cd $ROOT/home; grep -rls marker . | LC_ALL=C sort`, "./.openclaw-dev/workspace/notes\n./app/.env")
}

func TestExecFollowsNoGrantThroughALinkThatItsCommandMade(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {write: ["~/p", "~/p/out"], read: ["~/linked"]}}}`)
	s.write("home/p/x", "")
	s.write("home/secret/x", "hidden")
	s.write("home/notes/x", "noted")
	must(t, os.Symlink("notes", filepath.Join(s.root, "home/linked")))
	s.works(`ln -s $ROOT/home/secret ~/p/out`, "")
	s.works(`test ! -e $ROOT/home/secret/x; cat $ROOT/home/linked/x`, "noted")
}

func TestACommandCannotCloseAFolderToUnguardACheckout(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {write: ["~/p"]}}}`)
	s.write("home/p/app/.git/config", "")
	s.works(`chmod 500 ~/p/app`, "")
	s.works(`chmod 700 ~/p/app; touch ~/p/app/made; chmod 0 ~/p/app`, "")
	t.Cleanup(func() { _ = os.Chmod(filepath.Join(s.root, "home/p/app"), 0o700) })
	s.works(`chmod 700 ~/p/app 2>/dev/null || true; test ! -w ~/p/app/.git/config; touch ~/p/made`, "")
}

func TestExecKeepsASessionsFilesToItself(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {read: ["~"]}}}`)
	s.write("home/notes/x", "noted")
	s.write("ws/a/skills/x/SKILL.md", "")
	s.works(`echo 1 > /tmp/kept; mkdir ~/.cache; echo 2 > ~/.cache/kept; touch made; test ! -w skills/x/SKILL.md`, "")
	s.works(`cat /tmp/kept ~/.cache/kept ~/notes/x`, "1\n2\nnoted")
	for _, flags := range []string{"--agent b", "--agent a --session other"} {
		args := append(strings.Fields("exec "+flags), "sh", "-c", "test ! -e /tmp/kept -a ! -e ~/.cache")
		if got := testenv.Run(t, s.remit(args...)); got.Exit != 0 {
			t.Errorf("with %s: %+v", flags, got)
		}
	}
}

func TestRootExecsAsTheStatesOwner(t *testing.T) {
	t.Parallel()
	testenv.Need(t, os.Geteuid() == 0, "root")
	s := newSite(t, `{agents: {a: {read: ["$ROOT/lib"]}}}`)
	s.write("lib/roots", "s3cret")
	cmd := s.sh(`touch made /tmp/made; id -G; cat $ROOT/lib/roots`)
	must(t, os.Chown(s.path("lib/roots"), 0, 0))
	must(t, os.Chmod(s.path("lib/roots"), 0o640))
	if got := testenv.Run(t, cmd); got.Stdout != "65534\n" || !strings.Contains(got.Stderr, "Permission denied") {
		t.Errorf("got %+v", got)
	}
	must(t, filepath.Walk(s.root, func(path string, info fs.FileInfo, err error) error {
		if uid, gid, _ := fileowner.IDs(info); uid*gid == 0 && path != s.path("lib/roots") {
			t.Errorf("%s is root's", path)
		}
		return err
	}))
}

func TestExecSweepsATreeThatIsReadOnly(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.works(`mkdir -p ~/go/pkg/mod/x ~/shut/in; touch ~/go/pkg/mod/x/file; chmod -R a-w ~/go; chmod 0 ~/shut ~`, "")
	old := s.open("a", execSession).dir
	for _, path := range []string{old, filepath.Join(filepath.Dir(old), sweptFile)} {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*maxIdle)))
	}
	testenv.Run(t, s.remit("exec", "--agent", "b", "true"))
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(old), "*", "home")); len(left) != 1 {
		t.Errorf("the homes are %v", left)
	}
}

func TestExecDoesNotHandOverAFileOfTheCallers(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.write("input", "kept")
	cmd := s.sh(`cat; echo changed > /proc/self/fd/0`)
	file, err := os.Open(s.path("input"))
	must(t, err)
	defer file.Close()
	cmd.Stdin = file
	got := testenv.Run(t, cmd)
	if text, _ := os.ReadFile(s.path("input")); string(text) != "kept" || got.Stdout != "kept" {
		t.Errorf("the file says %q after %+v", text, got)
	}
}

func TestExecEndsWithASignalOrALostGrant(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {read: ["$ROOT/lib"]}}}`)
	s.write("lib/file", "")
	const stubborn = `trap "" TERM INT HUP; setsid sleep 60 & echo started; sleep 60`
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd, _, _ := s.begin(stubborn)
		must(t, cmd.Process.Signal(signal))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) {
			t.Errorf("after %v: %v", signal, err)
		}
	}
	cmd, _, stderr := s.begin(stubborn)
	s.grant(`{agents: {a: {}}}`)
	want := s.expand("remit: ended this command, because the agent may no longer read $ROOT/lib\n")
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 137 || stderr.String() != want {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestTheAdvisedGrantLetsACommandThrough(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {}}}`)
	s.write("home/notes/x", "noted\n")
	s.write("data/out/old", "")
	for _, script := range []string{`cat ~/notes/x`, `echo more >> ~/notes/x`, `touch $ROOT/data/out/new`} {
		got := testenv.Run(t, s.sh("("+script+") 2>&1 || true"))
		advice := regexp.MustCompile(`run: remit (.*)`).FindStringSubmatch(got.Stderr)
		if advice == nil {
			t.Fatalf("%s gives %+v", script, got)
		}
		testenv.Run(t, s.remit(strings.Fields(advice[1]+" --yes --no-config")...))
		s.works("("+script+") > /dev/null", "")
	}
}

func TestExecStandsBetweenTwoTerminals(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	cmd := s.sh(`echo $(tty) $(stty size); trap 'stty size' WINCH; trap 'exit 7' INT; echo ready
		while :; do sleep 0.05 || true; done`)
	persons, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 11, Cols: 77})
	must(t, err)
	defer persons.Close()
	defer cmd.Process.Kill() //nolint:errcheck // it has ended, unless the test fails
	screen := bufio.NewReader(persons)
	expect := func(want string) {
		t.Helper()
		if line, _ := screen.ReadString('\n'); line != want+"\r\n" {
			t.Fatalf("the screen shows %q, want %q", line, want)
		}
	}
	expect("/dev/pts/0 11 77")
	expect("ready")
	must(t, pty.Setsize(persons, &pty.Winsize{Rows: 22, Cols: 88}))
	expect("22 88")
	_, err = persons.WriteString("\x03")
	must(t, err)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 7 {
		t.Errorf("^C did not reach the command: %v", err)
	}
}

func TestALinkInTheHomeNeverSilentlyPassesForTheUsersFile(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {write: ["~/todo"]}}}`)
	s.write("home/todo", "old\n")
	s.write("home/notes/x", "the user's\n")
	says := func(script, want string) {
		t.Helper()
		if got := testenv.Run(t, s.sh(script)); got.Exit != 0 || !strings.Contains(got.Stderr, s.expand(want)) {
			t.Errorf("%s\ngives %+v, want %q", script, got, want)
		}
	}
	says("sed -i s/old/lost/ ~/todo", "replaced only the link ~/todo")
	says("echo more >> ~/todo; mkdir ~/notes; echo own > ~/notes/x", "the session's own is now ~/todo.own-")
	s.grant(`{agents: {a: {write: ["~/todo", "~/notes"]}}}`)
	says("true", "the session's own is now ~/notes.own-")
	s.works("cat $ROOT/home/todo ~/notes/x ~/notes.own-*/x", "old\nmore\nthe user's\nown")
	says("find ~/notes -type f", "Its real path is $ROOT/home/notes")
	s.works("find ~/notes/ -type f", "/run/remit/home/notes/x")
}
