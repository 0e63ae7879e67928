package hook

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/testenv"
)

func TestThePluginIsToldWhatToSend(t *testing.T) {
	root := testenv.Root(t)
	var out strings.Builder
	request := strings.NewReader(`{"id":1,"version":1,"ask":"tools"}`)
	// The answer needs no state directory.
	if err := Serve(t.Context(), request, &out, locationIn(root+"/absent")); err != nil {
		t.Fatal(err)
	}
	const pluginReadsAtMost = 64 << 10
	var answer struct {
		Tools struct {
			Known map[string]jsontext.Value `json:"known"`
		} `json:"tools"`
	}
	if err := json.Unmarshal([]byte(out.String()), &answer); err != nil || out.Len() > pluginReadsAtMost {
		t.Fatalf("an answer of %d bytes: %v", out.Len(), err)
	}
	for tool, want := range map[string]string{
		"gateway":        `{"params":["command","id"],"options":["action"]}`,
		"skill_workshop": `{"params":["command","id"],"options":["action","skillId","target"]}`,
		"ls":             `{"params":["command","id"],"paths":[{"param":"path","writes":false,"form":"path"}]}`,
		"sessions_spawn": `{"params":["agentId","command","cwd","id","projectGitUrl","projectId","runtime"],` +
			`"options":["model"]}`,
		"workboard_link": `{"params":["childId","command","id","parentId"],"texts":true}`,
		"workboard_decompose": `{"params":["command","id"],"children":["agentId","boardId","idempotencyKey","tenant"],` +
			`"texts":true,"outcome":true}`,
	} {
		if got := string(answer.Tools.Known[tool]); got != want {
			t.Errorf("%s: got %s, want %s", tool, got, want)
		}
	}
}

func TestThePluginKnowsWhichToolsCanWrite(t *testing.T) {
	table := newWantedTable()
	for tool, want := range map[string]string{"exec": writesAny, "nodes": writesAny, "edit": writesNamed, "read": ""} {
		if got := table.Known[tool].Writes; got != want {
			t.Errorf("%s writes %q, want %q", tool, got, want)
		}
	}
	if table.Other.Writes != writesAny {
		t.Errorf("an unknown tool writes %q", table.Other.Writes)
	}
}

func TestAPatchsTextIsNeverWanted(t *testing.T) {
	if params := newWantedTable().Known["apply_patch"].Params; !slices.Equal(params, []string{"id"}) {
		t.Errorf("apply_patch sends %v", params)
	}
}

func TestAnUnknownToolSendsEveryParameterThatNamesPaths(t *testing.T) {
	table := newWantedTable()
	other := map[string]release.ToolPath{}
	for _, path := range table.Other.Paths {
		other[path.Param] = path
	}
	for tool, own := range table.Known {
		for _, path := range own.Paths {
			if _, sent := other[path.Param]; !sent {
				t.Errorf("%s of %s is not sent", path.Param, tool)
			}
		}
	}
	for _, want := range []release.ToolPath{
		{Param: "path", Form: "path"},
		{Param: "outPath", Form: "path", Writes: true},
		{Param: "input", Form: "patch", Writes: true},
		{Param: "attachments.media", Form: "guess"},
	} {
		if got := other[want.Param]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
