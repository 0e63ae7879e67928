//go:build linux

package cell

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestTheEnvironmentIsBuiltFromNothing(t *testing.T) {
	s := newSite(t, "")
	for _, name := range []string{
		"home/.rustup/x", "home/.pyenv/x", "sdk/go/bin/go", "hidden/bin/x", "first/x", "home/go/pkg/mod/x",
	} {
		s.write(name, "")
	}
	s.env = append(s.env, strings.Fields(s.expand(`PATH=$ROOT/hidden/bin:.::$ROOT/sdk/go/bin:/usr/bin TZ=UTC
		API_KEY=s3cret LC_TOKEN=s3cret GOROOT=$ROOT/sdk/go JAVA_HOME=$ROOT/hidden SSL_CERT_FILE=s3cret
		https_proxy=http://me:s3cret@proxy.invalid HTTP_PROXY=http://proxy.invalid`))...)
	c := s.open("a", "main")
	cmd := Command{PathPrepend: []string{s.path("first")}, Env: map[string]string{"OWN": "1", "LANG": "de"}}
	const given = `read: ["$ROOT/sdk", "$ROOT/first", "~/.rustup", "~/go"]`
	for grants, want := range map[string]map[string]string{
		"": {
			"PATH": "/usr/bin:", "GOROOT": "", "RUSTUP_HOME": "", "HTTP_PROXY": "", "TZ": "UTC", "OWN": "1", "LANG": "de",
		},
		`read: "/tmp"`: {"TMPDIR": "/dev/shm"},
		given:          {"TMPDIR": "/tmp", "GOMODCACHE": "$ROOT/home/go/pkg/mod", "HTTP_PROXY": ""},
		given + ", network: true": {
			"GOMODCACHE": "",
			"PATH":       "$ROOT/first:$ROOT/sdk/go/bin:/usr/bin:", "GOROOT": "$ROOT/sdk/go",
			"RUSTUP_HOME": "$ROOT/home/.rustup",
			"PYENV_ROOT":  "", "JAVA_HOME": "", "HTTP_PROXY": "http://proxy.invalid", "HOME": "/run/remit/home",
		},
	} {
		s.grant("{agents: {a: {" + grants + "}}}")
		env := map[string]string{}
		for _, pair := range c.environment(reach{s.walls(c)}, cmd) {
			name, value, _ := strings.Cut(pair, "=")
			env[name], _, _ = strings.Cut(value, "/usr/local/sbin")
			if strings.Contains(value, "s3cret") {
				t.Errorf("with {%s}, %s enters", grants, pair)
			}
		}
		for name, value := range want {
			if env[name] != s.expand(value) {
				t.Errorf("with {%s}, %s is %q, want %q", grants, name, env[name], value)
			}
		}
	}
}

func TestTheHomeLinksToWhatIsGranted(t *testing.T) {
	s := newSite(t, "")
	for _, name := range []string{"notes", "prod", "src/app", "go", ".cache", ".config/tool", ".data", ".ssh"} {
		s.write("home/"+name+"/file", "")
	}
	c := s.open("a", "main")
	for _, step := range [][2]string{
		{`read: ["~"]`, ".openclaw/media notes src"},
		{
			`write: ["~/src/app"], read: ["~/go", "~/.cache", "~/.data", "~/.config/tool"]`,
			".config/tool .data .openclaw/media src",
		},
		{`write: ["~/go"]`, ".openclaw/media go"},
		{``, ".openclaw/media"},
	} {
		s.grant(`{never: ["~/prod"], agents: {a: {` + step[0] + `}}}`)
		must(t, os.RemoveAll(filepath.Join(c.home, ".config")))
		c.furnishHome(reach{s.walls(c)})
		links := map[string]bool{}
		must(t, fs.WalkDir(os.DirFS(c.home), ".", func(name string, _ fs.DirEntry, err error) error {
			if target, _ := os.Readlink(filepath.Join(c.home, name)); target == s.path("home/"+name) {
				links[name] = true
			}
			return err
		}))
		if got := strings.Join(slices.Sorted(maps.Keys(links)), " "); got != step[1] {
			t.Errorf("with {%s}, the links are %q, want %q", step[0], got, step[1])
		}
	}
}

func TestGitGetsOnlyHarmlessSettings(t *testing.T) {
	s := newSite(t, "")
	c := s.open("a", "main")
	config := filepath.Join(c.home, gitConfig)
	setting := func(key string) string {
		c.furnishHome(reach{})
		return testenv.Git(t, s.root, "config", "--file", config, "--default", "", key)
	}
	if setting("user.email") == "" {
		t.Error("a user with no identity cannot commit")
	}
	s.write("home/.config/git/config", "[user]\nname = Overridden\n")
	s.write("home/more", "[user]\nemail = ann@example.com\n[http]\nextraHeader = s3cret\n")
	s.write("home/.gitconfig", `[user]
		name = "Ann \"A\" #1"
		signingKey = s3cret
		[include]
		path = ~/more
		[url "https://s3cret@example.com"]
		insteadOf = x
		[core]
		pager = s3cret`)
	if name, email := setting("user.name"), setting("user.email"); name != `Ann "A" #1` || email != "ann@example.com" {
		t.Errorf("the identity is %s <%s>", name, email)
	}
	if text, _ := os.ReadFile(config); strings.Contains(string(text), "s3cret") {
		t.Errorf("the config is:\n%s", text)
	}
	testenv.Git(t, s.root, "config", "--file", config, "user.name", "Own")
	if name := setting("user.name"); name != "Own" {
		t.Errorf("the session's own name became %s", name)
	}
}

func TestFurnishingFollowsNothingThatASessionPlanted(t *testing.T) {
	s := newSite(t, `{agents: {a: {read: ["~/.config/tool"]}}}`)
	s.write("outside/file", "kept")
	linked, piped := s.open("a", "linked"), s.open("a", "piped")
	must(t, os.Symlink(s.path("outside/file"), filepath.Join(linked.home, gitConfig)))
	must(t, os.Symlink(s.path("outside"), filepath.Join(linked.home, gitTemplate)))
	must(t, os.Symlink(s.path("outside"), filepath.Join(linked.home, ".config")))
	must(t, syscall.Mkfifo(filepath.Join(piped.home, gitConfig), 0o600))
	for _, c := range []*Cell{linked, piped} {
		c.furnishHome(reach{s.walls(c)})
	}
	entries, _ := os.ReadDir(s.path("outside"))
	if text, _ := os.ReadFile(s.path("outside/file")); string(text) != "kept" || len(entries) != 1 {
		t.Errorf("outside are %v, and the file says %q", entries, text)
	}
}
