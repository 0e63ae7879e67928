//go:build slow

package gate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/policy"
)

// The rule denies some cards that the built-in policy allows, and adds to some that it denies.
var worktreeRule = gatecase.Entry{
	File: "state/remit/policy/worktrees.rego",
	Text: "package custom.gate.worktrees\n\ndeny contains data.remit.gate.target if " +
		"input.card.workspace.kind == \"worktree\"\n",
}

func startOPA(t *testing.T, b gatecase.Built) (url string) {
	opa := os.Getenv("REMIT_TEST_OPA")
	testenv.Need(t, opa != "", "a stock opa binary in REMIT_TEST_OPA (make tools builds one)")
	bundle := exec.Command(testenv.Binary(t), "policy", "bundle", "--output", b.Path("bundle.tar.gz"))
	bundle.Env = b.Environ("unix://" + b.Path("no-engine.sock"))
	if result := testenv.Run(t, bundle); result.Exit != 0 {
		t.Fatal(result.Stderr)
	}
	address := fmt.Sprintf("127.0.0.1:%d", testenv.FreePort(t))
	server := exec.Command(
		opa, "run", "--server", "--skip-version-check", "--addr", address, "--bundle", b.Path("bundle.tar.gz"),
	)
	var log bytes.Buffer
	server.Env, server.Stdout, server.Stderr = []string{"HOME=" + b.Root}, &log, &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() { _ = server.Process.Kill(); _ = server.Wait() }
	t.Cleanup(stop)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if reply, err := http.Get("http://" + address + "/health"); err == nil {
			reply.Body.Close()
			return "http://" + address + "/v1/data/remit/verdict/decision?strict-builtin-errors=true"
		}
	}
	stop()
	t.Fatalf("opa did not start: %s", &log)
	return ""
}

func TestStockOPAGivesTheSameVerdictOnEveryCase(t *testing.T) {
	for name, own := range map[string]tree{"built-in": nil, "with an own rule": {worktreeRule}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := sound(t).Build(t)
			source.Add(t, own...)
			url := startOPA(t, source)
			for _, c := range gatecase.Load(t) {
				b := c.Build(t)
				b.Add(t, own...)
				o := options(b, testenv.Engine(t))
				o.Input = true
				report, err := gate.Check(t.Context(), o, b.Card.ID)
				if err != nil || report.RulesProblem != "" {
					t.Fatal(err, report.RulesProblem)
				}
				ours, theirs := report.Decisions[0], askOPA(t, url, report.Decisions[0].Input)
				if got, want := asJSON(t, theirs.Allow, theirs.Cwd, theirs.Authority, theirs.Reasons, theirs.Warnings),
					asJSON(t, ours.Allow, ours.Cwd, ours.Authority, ours.Reasons, ours.Warnings); got != want {
					t.Errorf("%s:\n  opa %s\nremit %s", c.Name, got, want)
				}
			}
		})
	}
}

func askOPA(t *testing.T, url string, input json.RawMessage) policy.Decision {
	reply, err := http.Post(url, "application/json", bytes.NewReader(fmt.Appendf(nil, `{"input":%s}`, input)))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	var answer struct{ Result *policy.Decision }
	if err := json.NewDecoder(reply.Body).Decode(&answer); err != nil || answer.Result == nil {
		t.Fatalf("opa answered %s, error %v", reply.Status, err)
	}
	return *answer.Result
}

func asJSON(t *testing.T, values ...any) string {
	text, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
