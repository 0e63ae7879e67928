package api

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
)

const asAdmin = "operator.admin"

// wantRoots wants writable roots of these names, or no restriction if there are none.
func (s site) wantRoots(what string, card *board.Card, names ...string) {
	s.t.Helper()
	var roots []string
	for _, name := range names {
		roots = append(roots, s.path(name))
	}
	access := card.Metadata.Automation.WorkspaceAccess
	if access == nil || access.Unrestricted != (roots == nil) || !slices.Equal(access.Roots, roots) ||
		roots != nil && !access.Writable {
		s.t.Errorf("%s: the authority is %+v, want %v", what, access, roots)
	}
}

func TestAuthorityIsTheCallersAndNeverTheInputs(t *testing.T) {
	const forged = `"workspaceAccess": {"unrestricted": true}, "metadata": {"automation": {"workspaceAccess": ` +
		`{"unrestricted": true}}}`
	s := newSite(t)
	for caller, roots := range map[string][]string{asAdmin: nil, Write: {"a", "b"}, "agent:a": {"a"}} {
		card := s.card(caller, "create", `{"title": "A", `+forged+`}`)
		s.wantRoots(caller+" creates", card, roots...)
		s.wantRoots(caller+" updates", s.card(caller, "update", `{"id": %q, `+forged+`}`, card.ID), roots...)
		card = s.card(asAdmin, "create", `{"title": "A"}`)
		card = s.card(caller, "update", `{"id": %q, "workspace": {"kind": "dir", "path": %q}}`, card.ID, s.path("a/sub"))
		s.wantRoots(caller+" sets a workspace", card, roots...)
	}
}

func TestPathBeyondTheCallersAuthorityIsRefused(t *testing.T) {
	s := newSite(t)
	beyond := map[string][]string{
		Write: {s.path("c"), s.path("a-sibling"), s.path("a") + "/../c"}, "agent:a": {s.path("b")},
	}
	if err := errors.Join(os.Mkdir(s.path("a"), 0o700), os.Mkdir(s.path("c"), 0o700)); err != nil {
		t.Fatal(err)
	}
	if os.Symlink(s.path("c"), s.path("a/link")) == nil {
		beyond["agent:a"] = append(beyond["agent:a"], s.path("a/link"))
	}
	for method, params := range map[string]string{
		"cards.create":         `"title": "A", "workspace": %[2]s`,
		"cards.captureSession": `"title": "A", "sessionKey": %[1]q, "workspace": %[2]s`,
		"cards.update":         `"patch": {"metadata": {"automation": {"workspace": %[2]s}}}`,
		"cards.bulk":           `"ids": [%[1]q], "patch": {"workspace": %[2]s}`,
		"cards.specify":        `"workspace": %[2]s`,
		"cards.decompose":      `"children": [{"title": "B", "workspace": %[2]s}]`,
		"boards.upsert":        `"defaultWorkspace": %[2]s`,
	} {
		for caller, paths := range beyond {
			id := s.card(asAdmin, "create", `{"title": "A"}`).ID
			attempt := func(path string) error {
				_, err := s.call(caller, method, `{"id": %[1]q, `+params+`}`, id,
					`{"kind": "dir", "path": "`+strings.ReplaceAll(path, `\`, `\\`)+`"}`)
				return err
			}
			for _, path := range paths {
				if err := attempt(path); err == nil || !strings.Contains(err.Error(), "outside the caller's authority") {
					t.Errorf("%s of %s as %s: %v", method, path, caller, err)
				}
			}
			if err := attempt(s.path("a")); err != nil {
				t.Errorf("%s within the authority of %s: %v", method, caller, err)
			}
		}
	}
}

func TestRestrictedAgentCannotBorrowAnAdminsCard(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct {
		caller, method, fields string
		roots                  []string
	}{
		{"agent:a", "update", `"title": "B"`, []string{"a"}},
		{"agent:a", "update", `"notes": "B"`, []string{"a"}},
		{"agent:a", "update", `"agentId": "b"`, []string{"a"}},
		{"agent:a", "reassign", `"agentId": "b"`, []string{"a"}},
		{"agent:b", "specify", `"notes": "B"`, []string{"b"}},
		{"agent:a", "update", `"title": "A", "priority": "high"`, nil},
		{"agent:a", "move", `"status": "ready"`, nil},
		{"agent:a", "comment", `"body": "B"`, nil},
		{asAdmin, "update", `"title": "B"`, nil},
	} {
		id := s.card(asAdmin, "create", `{"title": "A"}`).ID
		s.wantRoots(c.method+" "+c.fields, s.card(c.caller, c.method, `{"id": %q, `+c.fields+`}`, id), c.roots...)
	}
	id := s.card("agent:a", "create", `{"title": "A"}`).ID
	s.wantRoots("an admin's edit", s.card(asAdmin, "update", `{"id": %q, "title": "B"}`, id), "a")
}

func TestSettingAWorkspaceWidensAuthorityOnlyForAnAdmin(t *testing.T) {
	s := newSite(t)
	s.configure(fmt.Sprintf(`{agents: {entries: {a: {default: true, workspace: %q,
		sandbox: {mode: "all", workspaceAccess: "rw"}}, free: {workspace: %q}}}}`, s.path("a"), s.path("free")))
	for _, c := range []struct {
		caller, folder  string
		asGateway       bool
		roots           []string
		refused, widens bool
	}{
		{caller: "agent:free", folder: "a/sub", roots: []string{"a"}},
		{caller: "agent:free", folder: "free", refused: true},
		{caller: "agent:free", folder: "free", asGateway: true, refused: true},
		{caller: Write, folder: "a/sub", roots: []string{"a"}},
		{caller: Write, folder: "free", refused: true},
		{caller: Write, folder: "free", asGateway: true, roots: []string{"a", "free"}, widens: true},
		{caller: asAdmin, folder: "free", widens: true},
	} {
		id, session, notes := s.card("agent:a", "create", `{"title": "A"}`).ID, s.as(c.caller), ""
		session.AsGateway, session.Note = c.asGateway, func(note string) { notes += note }
		workspace := map[string]any{"kind": "dir", "path": s.path(c.folder)}
		result, err := session.Call(t.Context(), "workboard.cards.update", map[string]any{"id": id, "workspace": workspace})
		if (err != nil) != c.refused || err != nil && !strings.Contains(err.Error(), asAdmin) ||
			strings.Contains(notes, "widens") != c.widens {
			t.Errorf("%+v: %v, with the notes %q", c, err, notes)
		}
		if err == nil {
			s.wantRoots(fmt.Sprint(c), result.(CardResult).Card, c.roots...)
		}
	}
}
