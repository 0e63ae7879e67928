package hook

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func TestCaller(t *testing.T) {
	for text, want := range map[string]string{
		`{"senderIsOwner":true,"connection":{"scopes":["operator.write","operator.admin"]}}`: "operator.admin",
		`{"senderIsOwner":true,"connection":{"scopes":["operator.write"]}}`:                  "operator.write",
		`{"senderIsOwner":true,"connection":{"scopes":["operator.admin"],"synthetic":true}}`: "unknown",
		`{"senderIsOwner":true}`:                       "unknown",
		`{"connection":{"scopes":["operator.admin"]}}`: "unknown",
		`{"connection":{"scopes":["operator.read"]}}`:  "unknown",
	} {
		var run sender
		if err := json.Unmarshal([]byte(text), &run); err != nil || run.caller() != want {
			t.Errorf("%s: caller %s, want %s (%v)", text, run.caller(), want, err)
		}
	}
}

func TestAnAdminsScopeIsBelievedUntilTheRun(t *testing.T) {
	var run sender
	run.Connection.Scopes = []string{"operator.admin"}
	for ask, want := range map[string]string{askPrepare: "operator.admin", askRun: "unknown"} {
		if got := (request{Ask: ask, Run: run}).session().Caller; got != want {
			t.Errorf("%s: caller %s, want %s", ask, got, want)
		}
	}
}

func locationIn(root string) statedir.Location {
	return statedir.Location{StateDir: root, WorkDir: root, Environ: []string{
		"HOME=" + root, "DOCKER_HOST=unix://" + root + "/no-engine.sock", "OPENCLAW_GATEWAY_PORT=1",
	}}
}

func TestEveryRequestGetsItsReply(t *testing.T) {
	where := locationIn(testenv.Root(t))
	for line, want := range map[string]string{
		`{"id":7,"version":1,"ask":"status"}`:                                              `"policy":"sha256:`,
		`{"id":7,"version":1,"ask":"run","later":true,"run":{"runId":"workboard:gone:1"}}`: "run.no_card",
		`{"id":7,"version":1,"ask":"call","run":{"runId":"workboard:gone:1"}}`:             "run.no_card",
		`{"id":7,"version":2,"ask":"run"}`:                                                 "version 2",
		`{"id":7,"version":1,"ask":"other"}`:                                               "does not know",
		`{"id":7,"version":"one"}`:                                                         "not JSON",
	} {
		var out strings.Builder
		err := Serve(t.Context(), strings.NewReader(line), &out, where)
		refuses := strings.HasPrefix(out.String(), `{"version":1,"id":7,"allow":false`)
		if err != nil || !refuses || !strings.Contains(out.String(), want) {
			t.Errorf("%s gave %s (%v), want %s", line, out.String(), err, want)
		}
	}
}

func TestNothingOvertakesAnEndOfItsOwnRun(t *testing.T) {
	var ends sequence
	place := func(ask, run string) (passed chan struct{}, done func()) {
		await, done := ends.place(request{Ask: ask, Run: sender{RunID: run}})
		passed = make(chan struct{})
		go func() {
			await()
			close(passed)
		}()
		return passed, done
	}
	called, calledDone := place(askCalled, "a")
	end, endDone := place(askEnd, "a")
	call, _ := place(askCall, "a")
	other, _ := place(askCall, "b")
	<-called
	<-other
	select {
	case <-end:
		t.Fatal("the run's end overtook a call's")
	case <-call:
		t.Fatal("a call overtook the run's end")
	case <-time.After(50 * time.Millisecond):
	}
	calledDone()
	<-end
	endDone()
	<-call
	if len(ends.last) > 0 {
		t.Errorf("%v is still remembered", ends.last)
	}
}

func TestWhoIsExemptIsStoredForAGatewayAlone(t *testing.T) {
	for gateway, want := range map[string]bool{"g": true, "": false} {
		root := filepath.Join(testenv.Root(t), "state")
		testenv.CopyDir(t, testenv.Testdata("released", "v1-exempt", "state"), root)
		stored := filepath.Join(root, "remit", "exempt.json")
		status := strings.NewReader(`{"id":1,"version":1,"ask":"status","gateway":"` + gateway + `"}`)
		if err := errors.Join(os.Remove(stored), Serve(t.Context(), status, io.Discard, locationIn(root))); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(stored); (err == nil) != want {
			t.Errorf("for the Gateway %q: %v", gateway, err)
		}
	}
}
