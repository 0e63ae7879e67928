//go:build linux && slow

package cell

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func needInSystem(t *testing.T, programs ...string) {
	t.Helper()
	for _, name := range programs {
		_, err := os.Stat("/usr/bin/" + name)
		testenv.Need(t, err == nil, "the system's package of "+name)
	}
}

func TestHonestWorkInGit(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{agents: {a: {write: ["$ROOT/trees"]}}}`)
	s.write("home/.gitconfig", "[user]\nname = Ann\nemail = ann@example.com\n[commit]\ngpgSign = true\n")
	s.write("trees/.keep", "")
	testenv.Git(t, s.path("ws/a"), "init", "--quiet")
	s.works(`git add . && git commit -qm first && git log --format='%an %ae'`, "Ann ann@example.com")
	s.works(`git switch -qc topic; echo x >> readme; git stash -q; git stash pop -q; git commit -qam second
		git switch -q main; git merge -q topic; git tag v1; git gc -q; git rev-list --count v1`, "2")
	s.works(`git worktree add -q -b inside inside; git worktree add -q -b beside $ROOT/trees/beside`, "")
	s.works(`for tree in inside $ROOT/trees/beside; do
			git -C $tree commit -q --allow-empty -m x; git worktree remove $tree
		done
		git rev-list --count beside`, "3")
	s.works(`git init -q new; git clone -q . copy; sleep 0.7`, "")
	s.works(
		`git -C new config user.name Own; git -C copy remote add more ../new; git -C copy pull -q; rm -rf new copy`, "",
	)
}

func TestHonestWorkInGitPassesOverOpenClawsSkills(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	skill := "ws/a/" + statedir.SandboxSkills + "/skills/weather/SKILL.md"
	s.write(skill, "a skill")
	testenv.Git(t, s.path("ws/a"), "init", "--quiet")
	s.works(`git add -A && git commit -qm first && git ls-files`, "readme")
	s.works(`touch stashed; git stash -qu; touch cleaned; git clean -qfd; ls; cat $ROOT/`+skill, "readme\na skill")
}

func TestHonestWorkInCAndPython(t *testing.T) {
	t.Parallel()
	needInSystem(t, "cc", "make", "python3")
	s := newSite(t, "")
	s.write("ws/a/hello.c", "#include <stdio.h>\nint main(void) { puts(\"built\"); }\n")
	s.works(`make -s hello && ./hello`, "built")
	s.write("ws/a/test_it.py", `import http.server, multiprocessing, threading, unittest, urllib.request
class It(unittest.TestCase):
    def test_pool(self):
        with multiprocessing.Pool(2) as pool:
            self.assertEqual(pool.map(abs, [-1, -2]), [1, 2])
    def test_manager(self):
        with multiprocessing.Manager() as manager:
            self.assertEqual(list(manager.list([1])), [1])
    def test_server(self):
        server = http.server.HTTPServer(("localhost", 0), http.server.SimpleHTTPRequestHandler)
        threading.Thread(target=server.handle_request).start()
        self.assertEqual(urllib.request.urlopen(f"http://localhost:{server.server_port}/readme").read(), b"of a\n")
`)
	s.works(`python3 -m venv --without-pip ~/venv`, "")
	s.works(`~/venv/bin/python -m unittest -q`, "")
}

// installUnderHome copies a toolchain into the home, and puts it on the PATH.
func (s *site) installUnderHome(from, to string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(s.path(to)), 0o755))
	if got := testenv.Run(s.t, exec.Command("cp", "-RL", from, s.path(to))); got.Exit != 0 {
		s.t.Fatal(got.Stderr)
	}
}

func TestHonestWorkWithNodeUnderTheHome(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.installUnderHome(testenv.Program(t, "node"), "home/.nvm/versions/node/v1/bin/node")
	s.env = append(s.env, s.expand("PATH=$ROOT/home/.nvm/versions/node/v1/bin:/usr/bin:/bin"))
	s.write("ws/a/server.js", `require("http").createServer((_, res) => res.end("served"))
		.listen(8080, "127.0.0.1", () => require("fs").writeFileSync("/tmp/up", ""))`)
	s.write("ws/a/it.test.js", `require("node:test")("it", async () => {
		require("assert").equal(await (await fetch("http://127.0.0.1:8080")).text(), "served");
		require("child_process").execSync("true");
	})`)
	for _, granted := range []string{"~/.nvm", "~"} {
		s.grant(`{agents: {a: {read: ["` + granted + `"]}}}`)
		s.works(`rm -f /tmp/up; node server.js & until test -e /tmp/up; do kill -0 $!; sleep 0.05; done
			node --test it.test.js >&2; echo $NVM_DIR; command -v node`,
			"$ROOT/home/.nvm\n$ROOT/home/.nvm/versions/node/v1/bin/node")
	}
}

func TestHonestWorkInGo(t *testing.T) {
	t.Parallel()
	goRoot := strings.TrimSpace(testenv.Run(t, exec.Command(testenv.Program(t, "go"), "env", "GOROOT")).Stdout)
	s := newSite(t, `{agents: {a: {read: ["~", "`+goRoot+`"]}}}`)
	s.env = append(s.env, "PATH="+goRoot+"/bin:/usr/bin:/bin")
	// The one dependency is in the user's cache of modules, where it was put from a folder.
	var archive bytes.Buffer
	packed := zip.NewWriter(&archive)
	source, err := packed.Create("example.com/word@v1.0.0/word.go")
	must(t, err)
	_, err = source.Write([]byte("package word\n\nconst Is = \"built\"\n"))
	must(t, err)
	must(t, packed.Close())
	s.write("proxy/example.com/word/@v/v1.0.0.mod", "module example.com/word\n")
	s.write("proxy/example.com/word/@v/v1.0.0.info", `{"Version": "v1.0.0"}`)
	must(t, os.WriteFile(s.path("proxy/example.com/word/@v/v1.0.0.zip"), archive.Bytes(), 0o644))
	s.write("ws/a/go.mod", "module example.com/hello\n\ngo 1.21\n\nrequire example.com/word v1.0.0\n")
	s.write("ws/a/main.go", "package main\n\nimport \"example.com/word\"\n\nfunc main() { println(word.Is) }\n")
	download := exec.Command(goRoot+"/bin/go", "mod", "download", "-modcacherw", "example.com/word")
	download.Dir = s.path("ws/a")
	download.Env = append([]string{"GOSUMDB=off", "GOPROXY=file://" + s.path("proxy")}, s.env...)
	if got := testenv.Run(t, download); got.Exit != 0 {
		t.Fatal(got.Stderr)
	}
	// Only the runtime is compiled, since the session's cache starts empty.
	s.works(`go install . && hello 2>&1`, "built")
	s.works(`go list -f '{{.Stale}}' .`, "false")
}
