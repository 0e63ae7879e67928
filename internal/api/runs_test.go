package api

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/recorded"
)

func (s site) recordTurn(id string) {
	recorded.Run(s.t, s.as(Read).State, record.Run{RunID: id, Agent: "a", Workspace: s.work}, func() {
		for name, text := range map[string]string{".env": "hush " + id, spaced: "plain " + id} {
			if err := os.WriteFile(s.path(name), []byte(text), 0o600); err != nil {
				s.t.Fatal(err)
			}
		}
	})
}

func (s site) answer(caller, method string, params param.Object) (string, error) {
	result, err := s.as(caller).Call(s.t.Context(), method, params)
	if err != nil {
		return "", err
	}
	text, err := board.Marshal(result)
	return string(text), err
}

func TestWhoMayReadADiff(t *testing.T) {
	s := newSite(t)
	s.recordTurn("turn")
	plain, secret := param.Object{"run": "turn"}, param.Object{"run": "turn", "showSecrets": true}
	for _, caller := range []string{Read, Write} {
		text, err := s.answer(caller, "remit.runs.diff", plain)
		if err != nil || !strings.Contains(text, `"lines":["+plain turn"]`) || strings.Contains(text, "hush") {
			t.Errorf("%s: %s, %v", caller, text, err)
		}
	}
	if _, err := s.answer(Read, "remit.runs.diff", secret); !errors.Is(err, ErrScope) {
		t.Errorf("a reader asked for secrets: %v", err)
	}
	if text, err := s.answer(Write, "remit.runs.diff", secret); err != nil || !strings.Contains(text, "+hush turn") {
		t.Errorf("%s, %v", text, err)
	}
	if _, err := s.answer("agent:a", "remit.runs.diff", plain); !errors.Is(err, errOperatorsOnly) {
		t.Errorf("an agent asked: %v", err)
	}
}

func TestRunsTakeTheirFilters(t *testing.T) {
	s := newSite(t)
	s.recordTurn("turn")
	for _, c := range []struct {
		params param.Object
		listed bool
	}{
		{param.Object{"path": s.path(spaced), "agent": "A", "since": "1h"}, true},
		{param.Object{"since": 1e12, "run": "tu"}, true},
		{param.Object{"path": s.path("notes")}, false},
		{param.Object{"since": 9e12}, false},
		{param.Object{"agent": "b"}, false},
	} {
		text, err := s.answer(Read, "remit.runs", c.params)
		if err != nil || strings.Contains(text, `"runId":"turn"`) != c.listed {
			t.Errorf("%v: %s, %v", c.params, text, err)
		}
	}
	if _, err := s.answer(Read, "remit.runs", param.Object{"since": "soon"}); err == nil {
		t.Error("a time that is none was taken")
	}
}

func TestMetricsCountATurnsCallsOnce(t *testing.T) {
	s := newSite(t)
	s.recordTurn("turn")
	session := s.as(Read)
	recorded.Run(t, session.State, record.Run{CardID: "c", Workspace: s.work}, func() {})
	var counter record.Counter
	counter.Add("a", record.Calls{Count: record.Count{Allowed: 1}})
	if err := counter.Save(t.Context(), session.State); err != nil {
		t.Fatal(err)
	}
	measured, err := Measure(t.Context(), session)
	first := map[string]int{}
	for _, metric := range measured.Metrics {
		if len(metric.Samples) > 0 {
			first[metric.Name] = metric.Samples[0].Value
		}
	}
	if err != nil || first["remit_calls"] != 2 || first["remit_checkpoint_bytes"] == 0 {
		t.Errorf("%v, %v", first, err)
	}
}

// spaced is a name that must not be trimmed.
const spaced = "notes "
