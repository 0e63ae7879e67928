//go:build unix

package facts_test

import (
	"os"
	"testing"

	"github.com/remit/remit/internal/store/approval"
)

func TestOnlyWiderGrantsVoidAnApproval(t *testing.T) {
	s := newApproved(t, approvedConfig)
	grant := func(text string) { s.must(os.WriteFile(s.Path("state/remit/grants.json5"), []byte(text), 0o600)) }
	grant(`{never: "/keys", agents: {a: {read: "/docs", write: "/out"}}}`)
	if status := s.status(); status.State != approval.Valid {
		t.Errorf("a first file voids it: %+v", status)
	}
	s.record(s.propose("card"))
	for text, want := range map[string]string{
		`{never: ["/keys", "/more"], agents: {a: {read: "/out"}, b: {network: true}}}`: approval.Valid,
		`{never: "/keys", agents: {a: {read: {path: "/new", until: "2001-01-01"}}}}`:   approval.Valid,
		`{never: "/keys", agents: {a: {`:                                               approval.Valid,

		`{never: "/keys", agents: {a: {write: "/docs"}}}`: approval.Changed,
		`{never: "/keys", agents: {a: {mayAsk: "b"}}}`:    approval.Changed,
		`{never: "/keys", agents: {a: {network: true}}}`:  approval.Changed,
		`{never: "/keys", agents: {a: {host: true}}}`:     approval.Changed,
		`{never: "/keys"}`:  approval.Changed,
		`{agents: {a: {}}}`: approval.Changed,
	} {
		grant(text)
		if status := s.status(); status.State != want {
			t.Errorf("%s: %+v, want %s", text, status, want)
		}
	}
	s.must(os.Remove(s.Path("state/remit/grants.json5")))
	if status := s.status(); status.State != approval.Changed {
		t.Errorf("it outlives the file: %+v", status)
	}
}
