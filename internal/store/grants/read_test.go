package grants

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/remit/remit/internal/openclaw/statedir"
)

var roster = []string{"main", "web", "deploy", "ops", "my-bot"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newState(t testing.TB) statedir.State {
	t.Helper()
	state, err := statedir.Locate(statedir.Location{StateDir: t.TempDir(), Environ: []string{"HOME=/home/ada"}})
	must(t, err)
	return state
}

func put(t testing.TB, state statedir.State, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(Path(state)), 0o700))
	must(t, os.WriteFile(Path(state), []byte(text), 0o600))
}

func moment(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text)
	return at
}

const typed = `// ours
{
  version: 1,
  never: '~/.ssh/', /* keys */
  agents: {
    Main: {read: ["~", "/srv//docs/"], network: true, mayAsk: {agent: "DEPLOY", until: "2030-01-31 18:00 +02:00"}},
    web: {write: {path: "~/lib", until: "2030-02-01"}, requireApproval: true, network: false},
    my-bot: {},
    "ops": {host: {until: "2030-03-01T10:30"}},
  },
}
`

var meant = []Grant{
	{Kind: KindNever, Value: "/home/ada/.ssh"},
	{Agent: "main", Kind: KindEntry},
	{Agent: "main", Kind: KindRead, Value: "/home/ada"},
	{Agent: "main", Kind: KindRead, Value: "/srv/docs"},
	{Agent: "main", Kind: KindMayAsk, Value: "deploy", Until: moment("2030-01-31T16:00:00Z")},
	{Agent: "main", Kind: KindNetwork},
	{Agent: "my-bot", Kind: KindEntry},
	{Agent: "ops", Kind: KindEntry},
	{Agent: "ops", Kind: KindHost, Until: moment("2030-03-01T10:30:00Z")},
	{Agent: "web", Kind: KindEntry},
	{Agent: "web", Kind: KindWrite, Value: "/home/ada/lib", Until: moment("2030-02-01T00:00:00Z")},
	{Agent: "web", Kind: KindRequireApproval},
}

func inUTF16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestAFileMeansTheSameHoweverItWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"plain": typed, "CRLF": strings.ReplaceAll(typed, "\n", "\r\n"), "CR": strings.ReplaceAll(typed, "\n", "\r"),
		"BOM": "\ufeff" + typed, "UTF-16LE": inUTF16(typed, unicode.LittleEndian),
		"UTF-16BE": inUTF16(typed, unicode.BigEndian), "no version": strings.Replace(typed, "version: 1,", "", 1),
		"quoted version":  strings.Replace(typed, "version: 1", `version: "1"`, 1),
		"Latin-1 comment": strings.Replace(typed, "ours", "caf\xe9", 1),
	} {
		state := newState(t)
		put(t, state, text)
		file := Read(state, roster)
		if file.Problem() != "" || !reflect.DeepEqual(file.grants(), meant) || file.Agents["web"].Write[0].Line != 7 {
			t.Errorf("%s: %s %+v", name, file.Problem(), file)
		}
	}
}

func TestEachMistakeNamesItsLine(t *testing.T) {
	state := newState(t)
	for line, want := range map[string]string{
		`never: ["notes"]`:                               `"notes" is a relative path`,
		`never: [""]`:                                    "is a relative path",
		`never: ["~/*.pem"]`:                             "is a glob",
		`never: ["~/{a,b}"]`:                             "is a glob",
		`never: ["~/log[12]"]`:                           "is a glob",
		`never: ["$HOME/x"]`:                             "has a variable",
		`never: ["/home/${USER}"]`:                       "has a variable",
		`never: ["~bob/x"]`:                              "no other user's home",
		`never: ["~/.ssh "]`:                             "ends with a space",
		`never: ["/a\tb"]`:                               "control character",
		"never: ['/caf\xe9']":                            "not in UTF-8",
		`never: [1]`:                                     "never takes each path in quotes",
		`never: null`:                                    "never takes each path in quotes",
		`never: [["/a"]]`:                                "never takes each path in quotes",
		`never: {until: "2030-01-01"}`:                   "never takes each path in quotes",
		`never: {path: "/a", until: "01/02/2030"}`:       "until must be a date",
		`never: {path: "/a", until: 2030-01-02}`:         "until must be a date",
		`never: {path: "/a", until: "0001-01-01"}`:       "until must be a date",
		`never: {path: "/a", untli: "2030-01-01"}`:       "did you mean until?",
		`never: [], never: []`:                           "never is given again, after line 3",
		`nevre: []`:                                      `unknown key "nevre" (did you mean never?)`,
		`deny: []`:                                       "known here: version, never, agents",
		`version: "one"`:                                 "version must be the number 1",
		`version: 2, later: true`:                        "from a newer remit (format 2)",
		`agents: []`:                                     "agents must be an object",
		`agents: {mian: {}}`:                             `unknown agent "mian" (did you mean main?)`,
		`agents: {"*": {}}`:                              "is no agent's id",
		`agents: {web: {}, WEB: {}}`:                     "agent web has an entry already, on line 3",
		`agents: {web: true}`:                            "entry must be an object",
		`agents: {web: {mayask: []}}`:                    "did you mean mayAsk?",
		`agents: {web: {mayAsk: "*"}}`:                   "is no agent's id",
		`agents: {web: {mayAsk: "nobody"}}`:              `unknown agent "nobody"`,
		`agents: {web: {host: "true"}}`:                  "host must be true or false",
		`agents: {web: {host: {}}}`:                      "host must be true, false or",
		`agents: {web: {requireApproval: 1}}`:            "requireApproval must be true or false",
		`never: ["/a" "/b"]`:                             "not valid JSON5",
		`never: ["/a]`:                                   "not valid JSON5",
		`never: [~/a]`:                                   "not valid JSON5",
		`never: [] /* open`:                              "not valid JSON5",
		"never: " + strings.Repeat("[", 1<<16):           "not valid JSON5",
		`never: {path: "/a", literal: "y"}`:              "literal must be true or false",
		`never: {path: "$HOME/relative", literal: true}`: "has a variable",
	} {
		file := Parse(state, "// ours\r\n{\r\n"+line+",\r\n}", roster)
		if len(file.Mistakes) != 1 || !strings.HasPrefix(file.Problem(), Path(state)+", line 3: ") ||
			!strings.Contains(file.Doubt("web"), want) {
			t.Errorf("%.60s: %q, want %q", line, file.Doubt("web"), want)
		}
	}
}

func TestEveryMistakeIsToldAtOnce(t *testing.T) {
	file := Parse(newState(t), "{\nnever: 'a',\nagents: {x: {\nread: '/*'}},\nversion: 0}", roster)
	for line := 2; line <= 5; line++ {
		if !strings.Contains(file.Problem(), fmt.Sprintf("line %d: ", line)) {
			t.Errorf("line %d is not in %q", line, file.Problem())
		}
	}
}

func TestANameThatOnlyLooksLikeAGlob(t *testing.T) {
	state := newState(t)
	must(t, os.Mkdir(state.Path("[id]"), 0o700))
	text := fmt.Sprintf(`{never: [%q, {path: "/app/$id", literal: true}]}`, state.Path("[id]"))
	if file := Parse(state, text, nil); len(file.Never) != 2 {
		t.Error(file.Problem())
	}
}

func TestHomeIsNeverGuessed(t *testing.T) {
	state, err := statedir.Locate(statedir.Location{StateDir: t.TempDir(), Environ: []string{}})
	must(t, err)
	if problem := Parse(state, `{never: "~/.ssh"}`, nil).Problem(); !strings.Contains(problem, "HOME is not set") {
		t.Error(problem)
	}
}

func TestWhoIsInDoubt(t *testing.T) {
	state := newState(t)
	for text, want := range map[string]string{
		`{}`: "",
		`{never: "/a", agents: {web: {}, ops: {host: true}}}`: "",

		"":             "main web ops",
		"// to come\n": "main web ops",
		`[]`:           "main web ops",

		`{agents: {web: {read: "a"}, ops: {host: true}}}`:              "web",
		`{agents: {web: {read: "a"}, main: {}, ops: {host: true}}}`:    "main web",
		`{never: "/a", agents: {web: {read: "a"}, ops: {host: true}}}`: "main web",
		`{never: "a", agents: {ops: {host: true}}}`:                    "main web",
		`{agents: {wbe: {}, ops: {host: true}}}`:                       "main web",
		`{version: 2, agents: {ops: {host: true}}}`:                    "main web",
		`{agents: {ops: {host: true, raed: []}}}`:                      "ops",
		`{agents: {ops: {host: true}, Ops: {}}}`:                       "ops",
		`{x: 1, agents: {ops: {host: {until: "2001-01-01"}}}}`:         "main web ops",
		`{agents: {ops: {host: true}}, agents: {ops: {}}}`:             "main web ops",

		`{agents: {web: {read: ["/a" "/b"]}, ops: {host: true}}}`:     "main web",
		"{agents: {web: {read: ['/a]},\nops: {host: true}}}":          "main web",
		`{agents: {ops: {host: true, read: [{path: "/a"}]}, web: {`:   "main web",
		`{agents: {ops: {host: true`:                                  "main web ops",
		`{agents: {ops: {host: true} ops: {read: [}}`:                 "main web ops",
		"{agents: { // ops: {host: true}\n":                           "main web ops",
		"{agents: { /* ops: {host: true}\n":                           "main web ops",
		`{agents: {web: {read: "ops: {host: true}"}`:                  "main web ops",
		`{agents: {web: {read: "ops: {host: true}}, main: {read: []}`: "main web ops",
	} {
		file := Parse(state, text, roster)
		doubtful := slices.DeleteFunc([]string{"main", "web", "ops"}, func(id string) bool { return file.Doubt(id) == "" })
		if got := strings.Join(doubtful, " "); got != want {
			t.Errorf("%s: %q are in doubt, want %q", text, got, want)
		}
	}
}

func TestAFileThatCannotBeRead(t *testing.T) {
	for want, damage := range map[string]func(path string) error{
		"which does not exist": func(path string) error { return os.Symlink("gone", path) },
		"not a regular file":   func(path string) error { return os.Mkdir(path, 0o700) },
		"too many levels":      func(path string) error { return os.Symlink(path, path) },
		"larger than 8 MiB":    func(path string) error { return os.WriteFile(path, make([]byte, maxBytes+1), 0o600) },
	} {
		state := newState(t)
		must(t, os.Mkdir(state.Path(statedir.RemitDir), 0o700))
		if file := Read(state, roster); file.Found || file.Doubt("main") != "" || file.Binds("main") {
			t.Fatalf("no file is %+v", file)
		}
		must(t, damage(Path(state)))
		if doubt := Read(state, roster).Doubt("main"); !strings.Contains(doubt, want) {
			t.Errorf("%q, want %q", doubt, want)
		}
		if _, err := Open(state, roster); err == nil {
			t.Errorf("%s: it can be edited", want)
		}
	}
}

func TestExpiry(t *testing.T) {
	file := Parse(newState(t), typed, roster)
	first := file.NextExpiry(moment("2029-01-01T00:00:00Z"))
	if !first.Equal(moment("2030-01-31T16:00:00Z")) || !file.NextExpiry(first).Equal(moment("2030-02-01T00:00:00Z")) {
		t.Errorf("the first expiry is %v", first)
	}
	if len(file.At(first.Add(-1)).Agents["main"].MayAsk) != 1 || len(file.At(first).Agents["main"].MayAsk) != 0 {
		t.Error("a grant does not end at its moment")
	}
	late := moment("2031-01-01T00:00:00Z")
	if file.Binds("ops") || !file.At(late).Binds("ops") || !file.NextExpiry(late).IsZero() {
		t.Error("the host does not expire")
	}
	if !reflect.DeepEqual(file.grants(), meant) {
		t.Error("At changed the file")
	}
}

func TestAProposedFileAndADraftAreReadInItsPlace(t *testing.T) {
	state := newState(t)
	put(t, state, typed)
	state.ProposedGrants = filepath.Join(t.TempDir(), "pr.json5")
	must(t, os.WriteFile(state.ProposedGrants, []byte(`{never: "a"}`), 0o600))
	if problem := Read(state, roster).Problem(); !strings.HasPrefix(problem, state.ProposedGrants+", line 1") {
		t.Error(problem)
	}
	state.Drafts = map[string]string{Path(state): `{never: "/a"}`}
	if file := Read(state, roster); len(file.Never) != 1 || file.Never[0].Value != "/a" {
		t.Errorf("%+v", file)
	}
}

func TestManyGrants(t *testing.T) {
	const many = 50_000
	text := "{agents: {web: {read: [\n" + strings.Repeat("{path: '~/a', until: '2030-01-01'},\n", many) + "]}}}"
	if read := Parse(newState(t), text, roster).Agents["web"].Read; len(read) != many || read[many-1].Line != many+1 {
		t.Errorf("%d grants were read", len(read))
	}
}
