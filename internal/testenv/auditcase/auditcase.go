// Package auditcase makes seeded installations in which holders get paths through each other.
package auditcase

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

const (
	agents = 5
	// crowd is enough cards for their routes not to be listed one by one.
	crowd = 1100
)

var (
	tools = []string{
		"read", "write", "sessions_send", "sessions_spawn", "workboard_comment", "workboard_create", "workboard_reassign",
	}
	folders = []string{"data", "data/inner", "ws", "ws/a0", "ws/a1/sub", "ws/a2", "elsewhere"}
)

// Installation is a config with its cards.
type Installation struct {
	gatecase.Built
	// Paths are worth asking about: each is, holds or lies in some that holders have.
	Paths []string
	t     testing.TB
}

// Random makes the installation of a seed. That of every fourth has a crowd of like cards.
func Random(t testing.TB, seed uint64) Installation {
	t.Helper()
	dice := rand.New(rand.NewPCG(seed, 0))
	var entries strings.Builder
	for i := range agents {
		entries.WriteString(randomAgent(dice, i))
	}
	built := gatecase.Case{
		Config: `{plugins: {entries: {workboard: {enabled: true}}}, agents: {ownership: "explicit", entries: {` +
			entries.String() + `}}}`,
		Card: randomCard(dice, "$ROOT", "first"),
		Env:  map[string]string{"OPENCLAW_GATEWAY_PORT": fmt.Sprint(testenv.FreePort(t))},
	}.Build(t)
	var cards []gatecase.Card
	for i := range 4 {
		cards = append(cards, randomCard(dice, built.Root, fmt.Sprint("card-", i)))
	}
	for i := 0; i < crowd && seed%4 == 3; i++ {
		cards = append(cards, gatecase.Card{ID: fmt.Sprint("like-", i), AgentID: "a0"})
	}
	built.Store(t, cards...)
	in := Installation{Built: built, t: t}
	for _, folder := range folders {
		in.Paths = append(in.Paths, built.Root+"/"+folder)
	}
	return in
}

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

// randomAgent seldom has the whole host, which would leave nothing to tell apart.
func randomAgent(dice *rand.Rand, number int) string {
	allowed := `"tts"`
	for _, tool := range tools {
		if dice.IntN(2) == 0 {
			allowed += fmt.Sprintf(", %q", tool)
		}
	}
	return fmt.Sprintf(`a%d: {
		workspace: "$ROOT/ws/a%[1]d", subagents: {allowAgents: ["a%d"]},
		sandbox: {mode: %q, workspaceAccess: %q, docker: {binds: ["$ROOT/%s:/bound:%s"]}},
		tools: {allow: [%s], sandbox: {tools: {allow: [%[7]s]}}, fs: {workspaceOnly: %t}},
	},`,
		number, dice.IntN(agents), pick(dice, "all", "all", "all", "non-main", "off"), pick(dice, "rw", "ro", "none"),
		pick(dice, folders...), pick(dice, "ro", "ro", "rw"), allowed, dice.IntN(8) > 0)
}

func randomCard(dice *rand.Rand, root, id string) gatecase.Card {
	agent := fmt.Sprint("a", dice.IntN(agents))
	folder := root + "/" + pick(dice, "ws/"+agent, "ws/"+agent, pick(dice, folders...))
	return gatecase.Card{
		ID: id, AgentID: agent, Workspace: json.RawMessage(fmt.Sprintf(`{"kind": "dir", "path": %q}`, folder)),
		WorkspaceAccess: json.RawMessage(fmt.Sprintf(`{"unrestricted": %t, "roots": [%q], "writable": %t}`,
			dice.IntN(6) == 0, folder, dice.IntN(2) == 0)),
	}
}

// Review audits the whole installation, or one path.
func (in Installation) Review(path string) audit.Result {
	in.t.Helper()
	where := openclaw.Location{Environ: in.Environ("unix://" + in.Path("no.sock")), WorkDir: in.Root}
	result, err := audit.Run(in.t.Context(), audit.Options{Location: where, Path: path})
	if err != nil {
		in.t.Fatal(err)
	}
	return result
}

// Holders says of each holder, as kind:id, whether it can write.
type Holders map[string]bool

// Holders gives the answer of remit audit --path.
func (in Installation) Holders(path string) Holders {
	in.t.Helper()
	return HoldersIn(in.Review(path).Access, path)
}

// HoldersIn gives those whom a map names for a path, a folder above it or something inside it.
func HoldersIn(access []audit.Access, path string) Holders {
	holders := Holders{}
	for _, a := range access {
		if hostpath.Overlap(a.Path, path) {
			holders[a.Holder.Key()] = holders[a.Holder.Key()] || a.Writable
		}
	}
	return holders
}
