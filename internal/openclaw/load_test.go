package openclaw

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// tree maps paths under a new folder to their text. $ROOT stands for that folder.
type tree map[string]string

const configFile = "state/openclaw.json"

func (files tree) locate(t testing.TB, environ ...string) (root string, loc statedir.Location) {
	t.Helper()
	root = t.TempDir()
	expand := strings.NewReplacer("$ROOT", filepath.ToSlash(root)).Replace
	succeed(t, os.Mkdir(filepath.Join(root, "state"), 0o700))
	for name, text := range files {
		path := filepath.Join(root, name)
		succeed(t, os.MkdirAll(filepath.Dir(path), 0o700))
		succeed(t, os.WriteFile(path, []byte(expand(text)), 0o600))
	}
	loc.WorkDir = root
	for _, pair := range append([]string{"HOME=$ROOT/home", "OPENCLAW_STATE_DIR=$ROOT/state"}, environ...) {
		loc.Environ = append(loc.Environ, expand(pair))
	}
	return root, loc
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files tree) open(t *testing.T, version string, environ ...string) (root string, in *Installation) {
	t.Helper()
	root, loc := files.locate(t, environ...)
	in, err := Open(t.Context(), loc, version)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, in.Close()) })
	return root, in
}

const older = "2026.7.2-beta.2"

func TestConfigFaults(t *testing.T) {
	docker := func(text string) tree {
		return tree{configFile: `{agents:{defaults:{sandbox:{docker:{` + text + `}}}}}`}
	}
	for _, c := range []struct {
		files tree
		want  string
	}{
		{tree{configFile: "{\n  a: 1,\n  token: hunter2\n}"}, "openclaw.json:3:"},
		{tree{configFile: `{} {}`}, "exactly one value"},
		{tree{configFile: ``}, "holds no value"},
		{tree{configFile: `[]`}, "must be an object"},
		{tree{configFile + "/x": ``}, "not a regular file"},
		{tree{configFile: strings.Repeat(" ", configdoc.MaxBytes+1)}, "larger than 8 MiB"},
		{tree{configFile: strings.Repeat("[", 200) + strings.Repeat("]", 200)}, "deeper than 100"},
		{
			tree{configFile: `{env:{A:"` + strings.Repeat("x", 1<<20) + `"},b:"` + strings.Repeat("${A}", 9) + `"}`},
			"b: variables add",
		},
		{tree{configFile: `{agents:{entries:{a:{workspace:"/\ud83d/"}}}}`}, "a.workspace: holds half of a surrogate pair"},
		{tree{configFile: `{$include:"openclaw.json"}`}, "including itself"},
		{tree{configFile: `{$include:"../t"}`, "t": "{}"}, "leads outside"},
		{tree{configFile: `{$include:"gone"}`}, "gone: cannot be read"},
		{tree{configFile: `{tools:{$include:"t"}}`, "state/t": `{denny:[]}`}, "t: tools.denny: is not a setting"},
		{tree{configFile: `{tools:{allow:["a"],alsoAllow:["b"]}}`}, "tools.alsoAllow: cannot"},
		{tree{configFile: `{agents:{entries:{a:{},b:{}}}}`}, "several agents"},
		{tree{configFile: `{agents:{list:[{id:"A"}]}}`}, "agents.list[0].id: must be written"},
		{docker(`network:" HOST"`), "host's network"},
		{docker(`network:"container:x"`), "another container's"},
		{docker(`binds:["hunter2:/x"],seccompProfile:"Unconfined"`), "seccompProfile: must not"},
		{docker(`env:{A:"hunter2\n"}`), "env.A: must be one line"},
		{docker(`memory:NaN`), "finite"},
		{docker(`image:null`), "must be a string"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, in := c.files.open(t, "")
			if in.ConfigErr == nil || in.Config != nil {
				t.Fatal("accepted")
			}
			if got := in.ConfigErr.Error(); !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
				t.Error(got)
			}
		})
	}
}

func TestIncludeMayNotLinkOutside(t *testing.T) {
	root, in := tree{configFile: `{$include:"link"}`, "out/t": "{}"}.open(t, "")
	succeed(t, os.Symlink(filepath.Join(root, "out", "t"), in.State.Path("link")))
	if _, err := config.Load(in.State, release.Newest()); err == nil || !strings.Contains(err.Error(), "leads outside") {
		t.Errorf("got %v", err)
	}
	in.State.Env["OPENCLAW_INCLUDE_ROOTS"] = filepath.Join(root, "out")
	_, err := config.Load(in.State, release.Newest())
	succeed(t, err)
}

func TestWorkspaceAndAmbient(t *testing.T) {
	const cwd = "the working directory"
	const byVariable = `{env:{W:"$ROOT/block"},gateway:{auth:{token:"${T}"}},agents:{defaults:{workspace:"${U}"},` +
		`entries:{a:{workspace:"${W}"}}}}`
	for _, c := range []struct {
		files              tree
		version, env, want string
		ambient            []string
	}{
		{want: "state/workspace-a"},
		{files: tree{configFile: "\uFEFF{agents:{entries:{A:{}}}}"}, want: "state/workspace"},
		{files: tree{configFile: `{agents:{list:[{id:"a"},{id:"b"}]}}`}, version: older, want: "home/.openclaw/workspace"},
		{
			files:   tree{configFile: `{agents:{list:[{id:"a"}]}}`},
			version: older,
			env:     "OPENCLAW_PROFILE=p",
			want:    "home/.openclaw/workspace-p",
		},
		{files: tree{configFile: `{agents:{defaults:{workspace:"~/w"},entries:{a:{},b:{default:true}}}}`}, want: "home/w/a"},
		{files: tree{configFile: `{agents:{entries:{a:{workspace:"$${W}"}}}}`}, want: "${W}", ambient: []string{cwd}},
		{files: tree{configFile: `{agents:{entries:{a:{workspace:"${W}"}}}}`}, want: "${W}", ambient: []string{"${W}", cwd}},
		{files: tree{configFile: byVariable}, want: "block"},
		{files: tree{configFile: byVariable, "state/.env": "junk!\r\nexport W=\"$ROOT/$X\"\r\n"}, want: "$X"},
		{
			files:   tree{configFile: byVariable, "state/.env": "W=/x", ".env": "W=$ROOT/here"},
			want:    "here",
			ambient: []string{"${W}"},
		},
		{files: tree{configFile: byVariable, ".env": "W=/x"}, env: "W=$ROOT/p", want: "p", ambient: []string{"${W}"}},
	} {
		root, in := c.files.open(t, c.version, c.env)
		if in.ConfigErr != nil {
			t.Fatal(in.ConfigErr)
		}
		if a := in.Config.Agent(" A "); a.Workspace != filepath.Join(root, c.want) || !slices.Equal(a.Ambient, c.ambient) {
			t.Errorf("%v: got %s, %q", c, a.Workspace, a.Ambient)
		}
	}
}

func TestIncludesAndSandboxMerge(t *testing.T) {
	_, in := tree{
		configFile: `{$include:["a"],tools:{deny:["b"]},agents:{entries:{a:{sandbox:{docker:{
			env:{B:"2"},binds:["/b:/b"],setupCommand:["x","y"],dns:[],image:"own"}}}}}}`,
		"state/a": `{tools:{deny:["a"]},agents:{defaults:{sandbox:{scope:"shared",docker:{binds:["/a:/a"],` +
			`ulimits:{},memory:0x10}}}}}`,
	}.open(t, "")
	a := in.Config.Agent("a")
	got, err := json.Marshal(a.SessionSandbox.Docker)
	succeed(t, err)
	const want = `"env":{"B":"2","LANG":"C.UTF-8"},"setupCommand":"x\n` +
		`y","binds":["/a:/a","/b:/b"],"dns":[],"memory":16,"ulimits":{}}`
	if !strings.HasSuffix(string(got), want) || a.Sandbox.Docker.Image == "own" || a.Key.String() != "agents.entries.a" {
		t.Errorf("got %s, %+v", got, a)
	}
	files := []string{in.State.ConfigPath, in.State.Path("a"), in.State.Path(".env")}
	if !slices.Equal(in.Config.Tools.Deny, []string{"a", "b"}) || !slices.Equal(in.Config.Files, files) {
		t.Errorf("got %v, %v", in.Config.Tools.Deny, in.Config.Files)
	}
}

func TestModel(t *testing.T) {
	for defaults, want := range map[string]string{
		``:                                     "openai/gpt-6-astra",
		`model:"x"`:                            "openai/x",
		`model:{primary:"P/x@work"}`:           "p/x",
		`model:"p/x@20250101"`:                 "p/x@20250101",
		`model:"x",models:{"p/x":{}}`:          "p/x",
		`model:"F",models:{"p/x":{alias:"f"}}`: "p/x",
		`model:"opus",models:{"anthropic/claude-opus-5":{}}`: "anthropic/claude-opus-5",
	} {
		_, in := tree{configFile: `{agents:{defaults:{` + defaults + `}}}`}.open(t, "")
		if got := in.Config.Roster[0].Model; got != want {
			t.Errorf("%s: got %s", defaults, got)
		}
	}
}

func FuzzLoadConfig(f *testing.F) {
	f.Add(
		`{env:{A:"b"},tools:{$include:["t"],deny:["${A}"]},agents:{list:[{id:"a",sandbox:{docker:{ulimits:{n:{soft:1}}}}}]}}`,
	)
	_, loc := tree{"state/t": `{allow:["read"]}`}.locate(f)
	state, err := statedir.Locate(loc)
	succeed(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		succeed(t, os.WriteFile(state.ConfigPath, []byte(text), 0o600))
		for _, release := range []release.Release{release.Known(older), release.Newest()} {
			c, err := config.Load(state, release)
			if fault, ok := errors.AsType[*configdoc.Error](err); ok && fault.File != "" {
				continue
			}
			succeed(t, err)
			if _, err := json.Marshal(c.Roster); err != nil || !filepath.IsAbs(c.Roster[0].Workspace) {
				t.Errorf("got %+v, %v", c.Roster, err)
			}
		}
	})
}
