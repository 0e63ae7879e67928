//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/remit/remit/internal/api"
)

func (s *site) replaceGrants(text string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Join(s.state, "remit"), 0o700))
	must(s.t, os.WriteFile(filepath.Join(s.state, "remit", "grants.json5"), []byte(text), 0o600))
}

func (s *site) approveFor(id, period string) {
	s.t.Helper()
	output, err := s.command("approve", id, "--for", period, "--reason", "Needed", "--yes").CombinedOutput()
	if err != nil {
		s.t.Fatalf("approve: %v\n%s", err, output)
	}
}

func TestAnAnswerSaysWhenItExpires(t *testing.T) {
	t.Parallel()
	s := emptySite(t, "--as", api.Write)
	id := s.elsewhere("workboard.cards.create", object{"title": "Timed"}).ID
	expiresIn := func() string {
		return send(t, http.MethodPost, s.at("/api/rpc"), request(t, "workboard.cards.list", nil),
			"Content-Type", "application/json").header.Get("Remit-Expires-In")
	}
	grantUntil := func(span time.Duration) {
		until := time.Now().Add(span).Format(time.RFC3339)
		s.replaceGrants(fmt.Sprintf(`{agents: {main: {read: [{path: "~/manuals", until: %q}]}}}`, until))
	}
	want := func(cause string, span time.Duration) {
		t.Helper()
		milliseconds, err := strconv.Atoi(expiresIn())
		if got := time.Duration(milliseconds) * time.Millisecond; err != nil || got.Round(time.Hour) != span {
			t.Errorf("with %s it expires in %v (%v), want %v", cause, got, err, span)
		}
	}
	grantUntil(-time.Hour)
	if got := expiresIn(); got != "" {
		t.Errorf("with only past times it expires in %s ms", got)
	}
	grantUntil(9 * time.Hour)
	want("a timed grant", 9*time.Hour)
	s.approveFor(id, "7h")
	want("an approval", 7*time.Hour)
	s.elsewhere("workboard.cards.create", object{"title": time.Now().Add(5 * time.Hour).Format(time.RFC3339)})
	want("a time as a text", 5*time.Hour)
	s.elsewhere("workboard.cards.create", object{
		"title": "Later", "scheduledAt": time.Now().Add(3 * time.Hour).UnixMilli(),
	})
	want("a schedule", 3*time.Hour)
	s.elsewhere("workboard.cards.claim", object{"id": id, "ownerId": "somebody", "ttlSeconds": 3600})
	want("a claim", time.Hour)
}
