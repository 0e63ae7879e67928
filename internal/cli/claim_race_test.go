package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// rival is one of several `remit rpc` processes on the same board.
type rival struct {
	requests io.WriteCloser
	answers  *json.Decoder
}

type rivalAnswer struct {
	OK      bool
	Error   struct{ Message string }
	Payload struct {
		Card  struct{ ID string }
		Total int
	}
}

func startRivals(t *testing.T, count int) (rivals []rival) {
	home, state := t.TempDir(), t.TempDir()
	noGateway := httptest.NewServer(nil)
	t.Cleanup(noGateway.Close)
	_, port, _ := net.SplitHostPort(noGateway.Listener.Addr().String())
	for range count {
		cmd := exec.Command("remit", "rpc", "--state-dir", state)
		cmd.Env = append(os.Environ(), "HOME="+home, "OPENCLAW_GATEWAY_PORT="+port,
			"DOCKER_HOST=unix://"+filepath.Join(home, "no-engine.sock"))
		requests, err := cmd.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		answers, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			requests.Close()
			if err := cmd.Wait(); err != nil {
				t.Error(err)
			}
		})
		rivals = append(rivals, rival{requests, json.NewDecoder(answers)})
	}
	return rivals
}

// askAtOnce sends every process its request before it reads any answer.
func askAtOnce(t *testing.T, rivals []rival, method string, params func(i int) string) []rivalAnswer {
	t.Helper()
	for i, r := range rivals {
		fmt.Fprintf(r.requests, `{"type":"req","id":"1","method":"workboard.cards.%s","params":{%s}}`+"\n", method, params(i))
	}
	answers := make([]rivalAnswer, len(rivals))
	for i, r := range rivals {
		if err := r.answers.Decode(&answers[i]); err != nil {
			t.Fatal(err)
		}
	}
	return answers
}

func TestOfEightProcessesOneWinsAClaim(t *testing.T) {
	rivals := startRivals(t, 8)
	none := func(int) string { return "" }
	askAtOnce(t, rivals, "stats", none) // all are now running, and there is no board yet
	created := askAtOnce(t, rivals, "create", func(int) string { return `"title":"Wanted"` })
	if total := askAtOnce(t, rivals, "stats", none)[0].Payload.Total; total != len(rivals) {
		t.Fatalf("the board has %d cards after %+v", total, created)
	}

	oneWins := func(cause string, params func(i int) string) {
		t.Helper()
		winners := 0
		for _, answer := range askAtOnce(t, rivals, "claim", params) {
			if answer.OK {
				winners++
			} else if !strings.Contains(answer.Error.Message, cause) {
				t.Errorf("a loser was told %q, want %q", answer.Error.Message, cause)
			}
		}
		if winners != 1 {
			t.Errorf("%d claims won", winners)
		}
	}
	for _, card := range created {
		oneWins("already claimed", func(i int) string {
			return fmt.Sprintf(`"id":%q,"ownerId":"worker-%d"`, card.Payload.Card.ID, i)
		})
		askAtOnce(t, rivals[:1], "reclaim", func(int) string { return fmt.Sprintf(`"id":%q`, card.Payload.Card.ID) })
	}
	oneWins("is busy", func(i int) string {
		return fmt.Sprintf(`"id":%q,"ownerId":"one-worker"`, created[i].Payload.Card.ID)
	})
}
