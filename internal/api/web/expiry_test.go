//go:build unix

package web_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/api"
)

func (s *site) replaceGrants(text string) {
	s.t.Helper()
	s.writeState("remit/grants.json5", text)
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

func TestAnAnswerDoesNotExpireByItsOwnStamps(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	id := s.elsewhere("workboard.cards.create", object{"title": "With no proof", "status": "done"}).ID
	got := send(t, http.MethodPost, s.at("/api/rpc"), request(t, "remit.card", object{"id": id}),
		"Content-Type", "application/json")
	if span := got.header.Get("Remit-Expires-In"); span != "" || !strings.Contains(got.body, `"lastSeenAt"`) {
		t.Errorf("it expires in %q ms: %s", span, got.body)
	}
}
