//go:build e2e && unix

package bench

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
)

// migratedBoard is a generated board after doctor --fix.
type migratedBoard struct {
	*legacyBoard
	state, port string
}

func newMigratedBoard(b *testing.B, cards int) migratedBoard {
	legacy := newLegacyBoard(b, cards)
	legacy.migrate(b)
	board := migratedBoard{legacy, filepath.Join(legacy.work, "state"), strconv.Itoa(testenv.FreePort(b))}
	config := `{"plugins":{"allow":["workboard"],"entries":{"workboard":{"enabled":true}}}}`
	if err := os.WriteFile(filepath.Join(board.state, "openclaw.json"), []byte(config), 0o600); err != nil {
		b.Fatal(err)
	}
	return board
}

func (m migratedBoard) remit(b *testing.B, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd {
		cmd := exec.Command(testenv.Binary(b), append([]string{"workboard", "--state-dir", m.state}, args...)...)
		cmd.Env = []string{
			"HOME=" + m.work, "DOCKER_HOST=unix://" + filepath.Join(m.work, "none.sock"), "OPENCLAW_GATEWAY_PORT=" + m.port,
		}
		return cmd
	}
}

func (m migratedBoard) openClaw(b *testing.B, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd {
		return testenv.OpenClawCommand(b, m.state, release, append([]string{"workboard"}, args...)...)
	}
}

// showAndMove times both commands on one card, which is named by a prefix. Every move changes its status.
func (m migratedBoard) showAndMove(b *testing.B) (show, move time.Duration) {
	prefix, err := shell(b, m.database(), `SELECT substr(id, 1, 13) FROM workboard_cards
		ORDER BY (SELECT count(*) FROM workboard_card_events WHERE card_id = workboard_cards.id) DESC, id LIMIT 1`).Output()
	if err != nil {
		b.Fatal(err)
	}
	card, moves := string(prefix[:13]), 0
	return median(b, 21, 0, m.remit(b, "show", card, "--json")), median(b, 21, 0, func() *exec.Cmd {
		moves++
		return m.remit(b, "move", card, "--status", []string{"todo", "backlog"}[moves%2], "--json")()
	})
}

// timeAndOutput is median for a command whose last output is wanted. It goes to a file, as with > in a shell.
func timeAndOutput(b *testing.B, runs int, command func() *exec.Cmd) (time.Duration, []byte) {
	path := filepath.Join(b.TempDir(), "stdout")
	took := median(b, runs, 0, func() *exec.Cmd {
		file, err := os.Create(path)
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = file.Close() })
		cmd := command()
		cmd.Stdout = file
		return cmd
	})
	output, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return took, output
}

func wantSameCards(b *testing.B, cards int, theirs, ours []byte) {
	var want, got map[string][]any
	if json.Unmarshal(theirs, &want) != nil || json.Unmarshal(ours, &got) != nil {
		b.Fatalf("a list is not JSON:\nOpenClaw: %.300s\nremit: %.300s", theirs, ours)
	}
	if len(got) != len(want) || len(want["cards"]) != cards || len(got["cards"]) != cards {
		b.Fatalf("OpenClaw lists %d cards and remit %d, want %d and no other key",
			len(want["cards"]), len(got["cards"]), cards)
	}
	for i, card := range want["cards"] {
		if !reflect.DeepEqual(card, got["cards"][i]) {
			b.Fatalf("card %d differs:\nOpenClaw: %v\nremit:    %v", i, card, got["cards"][i])
		}
	}
}

func BenchmarkBoard(b *testing.B) {
	testenv.NeedOpenClaw(b, release)
	const cards = 2000
	small, large := newMigratedBoard(b, cards), newMigratedBoard(b, 10*cards)

	peerAll, want := timeAndOutput(b, 3, small.openClaw(b, "list", "--json"))
	all, got := timeAndOutput(b, 11, small.remit(b, "list", "--json"))
	wantSameCards(b, cards, want, got)
	peerReady, want := timeAndOutput(b, 3, small.openClaw(b, "list", "--status", "ready"))
	ready, got := timeAndOutput(b, 21, small.remit(b, "list", "--status", "ready"))
	if len(want) == 0 || string(got) != string(want) {
		b.Fatalf("the ready cards differ:\nOpenClaw:\n%s\nremit:\n%s", want, got)
	}
	showSmall, moveSmall := small.showAndMove(b)
	showLarge, moveLarge := large.showAndMove(b)

	ratio("openclaw workboard list --json / remit's", peerAll, all, "at least", 75)
	ratio("openclaw workboard list --status ready / remit's", peerReady, ready, "at least", 150)
	ratio("workboard show at 20,000 cards / at 2,000", showLarge, showSmall, "at most", 2)
	ratio("workboard move at 20,000 cards / at 2,000", moveLarge, moveSmall, "at most", 2)
}
