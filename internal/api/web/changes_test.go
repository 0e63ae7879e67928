//go:build unix

package web_test

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/store/record"
)

type event struct {
	Epoch    string
	Revision int
}

// events gives a function that waits for the next event.
func (s *site) events() func() event {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	s.t.Cleanup(cancel)
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, s.at("/api/events"), nil)
	must(s.t, err)
	stream, err := http.DefaultClient.Do(r) //nolint:bodyclose // its context ends it
	must(s.t, err)
	lines := bufio.NewScanner(stream.Body)
	return func() (next event) {
		s.t.Helper()
		for lines.Scan() {
			if data, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
				decoder := json.NewDecoder(strings.NewReader(data))
				decoder.DisallowUnknownFields()
				must(s.t, decoder.Decode(&next))
				return next
			}
		}
		s.t.Fatalf("no event: %v", lines.Err())
		return next
	}
}

func TestEachKindOfChangeRaisesTheRevision(t *testing.T) {
	t.Parallel()
	write := func(name, content string) func(*site) {
		return func(s *site) {
			must(s.t, os.MkdirAll(filepath.Dir(filepath.Join(s.state, name)), 0o700))
			must(s.t, os.WriteFile(filepath.Join(s.state, name), []byte(content), 0o600))
		}
	}
	for name, change := range map[string]func(*site){
		"the first card": func(s *site) { s.elsewhere("workboard.cards.create", object{"title": "One"}) },
		"a flow":         func(s *site) { s.elsewhere("tasks.flow.create", object{"goal": "One", "controllerId": "test"}) },
		"a run":          func(s *site) { s.record(record.Run{}, files{"a.txt": "new\n"}) },
		"the config":     write("openclaw.json", "{}"),
		"a rule":         write("remit/policy/team/own.rego", "package own"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := emptySite(t)
			next := s.events()
			first := next()
			change(s)
			if then := next(); first.Revision != 0 || then.Revision < 1 || then.Epoch != first.Epoch || first.Epoch == "" {
				t.Errorf("events %+v and %+v", first, then)
			}
		})
	}
}

// A read that raised the revision would make the page read again, for ever.
func TestReadingRaisesNoRevision(t *testing.T) {
	t.Parallel()
	s := example(t)
	run := s.record(record.Run{}, files{"a.txt": "new\n"}).Run
	before := s.serve("serve").events()()
	for end := time.Now().Add(time.Second); time.Now().Before(end); {
		for _, op := range api.All() {
			if op.Scope == api.Read &&
				(strings.HasPrefix(op.Name, "remit.") || op.Name == "tasks.flow.list" || op.Name == "tasks.audit") {
				payload[object](s, op.Name, object{"id": indexCard, "run": run.ID})
			}
		}
		time.Sleep(100 * time.Millisecond)
	}
	time.Sleep(500 * time.Millisecond)
	if after := s.events()(); after != before {
		t.Errorf("reading went from %+v to %+v", before, after)
	}
	if restarted := s.serve("serve").events()(); restarted.Epoch == before.Epoch {
		t.Errorf("a new start kept the epoch %s", before.Epoch)
	}
}
