//go:build slow && unix

package web_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/legacygen"
)

func TestCardInABrowser(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"panel": showsThePanel, "records": addsRecords, "templates": createsFromTemplates, "conflict": keepsAConflictingEdit,
		"hostile text": showsHostileTextAsText, "no Gateway": saysWhyWorkersAreOff, "other pages": showsTheOtherPages,
		"workspace": savesAWorkspace, "legacy": pointsToTheMigration,
	})
}

func showsThePanel(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/?card="+logsCard)
	tab.AwaitText(
		"#verdict", "Denied", "sandbox.shared", "Fix:", "openclaw config set agents.entries.ops.sandbox.scope session",
	)
	tab.AwaitText("#authority", "Stored", "Caller's", "Effective", "projects/ops")
	tab.Visit(s.origin + "/?card=" + indexCard[:8])
	tab.AwaitText("#container", "Stale", "of-earlier-settings", "bridge")
}

func addsRecords(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/?card="+guideCard)
	tab.Click("#comments textarea")
	tab.Press("Looks" + kb.Escape)
	tab.Click(tile(guideCard))
	tab.Click("#comments textarea")
	tab.Press(" right" + kb.Tab + kb.Enter)
	tab.AwaitText("#comments .rows", "Looks right")

	s.elsewhere("workboard.cards.move", object{"id": guideCard, "status": "done"})
	tab.Click("#diagnostics [data-action=add_proof]")
	tab.Press("Read aloud" + kb.Enter)
	tab.AwaitText("#proof .rows", "Passed", "Read aloud")
	tab.AwaitText("#diagnostics", "Nothing needs attention")
	tab.AwaitText("#events", "ready → done")

	content := []byte{0, 0xff, 0x80, '\n'}
	must(t, os.WriteFile(filepath.Join(s.root, "bytes.bin"), content, 0o600))
	tab.Click("#attachments summary")
	tab.Upload("#attachments input", filepath.Join(s.root, "bytes.bin"))
	tab.Click("#attachments button")
	tab.AwaitText("#attachments a[download]", "bytes.bin")
	stored := payload[struct{ ContentBase64 string }](s, "workboard.cards.attachments.get", object{
		"id": s.stored(guideCard).Metadata.Attachments[0].ID,
	})
	if stored.ContentBase64 != base64.StdEncoding.EncodeToString(content) {
		t.Errorf("the attachment is stored as %q", stored.ContentBase64)
	}
}

func createsFromTemplates(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	tab := chromium.Open(t, s.at("/?board=new"))
	tab.AwaitText(".empty", "There is no such board")
	for _, template := range []string{"bugfix", "docs", "release", "pr_review", "plugin"} {
		tab.Click("#new")
		tab.Press("From " + template)
		tab.Click("input[name=template][value=" + template + "]")
		tab.Click("dialog.editor .primary")
		tab.AwaitText(column("todo"), "From "+template)
	}
	cards := payload[struct{ Cards []board.Card }](s, "workboard.cards.list", object{"boardId": "new"}).Cards
	for _, card := range cards {
		want := board.TemplateFields[slices.Index(board.Templates, card.Metadata.TemplateID)]
		if card.Title != "From "+card.Metadata.TemplateID || card.Notes != strings.TrimSpace(want.Notes) ||
			card.Priority != want.Priority {
			t.Errorf("got %+v from the template %v", card, want)
		}
	}
	if len(cards) != 5 {
		t.Errorf("%d cards", len(cards))
	}
}

func keepsAConflictingEdit(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/?card="+guideCard)
	tab.Click("#edit")
	tab.Press("a", chromedp.ModifierCtrl)
	tab.Press("My title" + kb.Tab + "My notes")
	s.elsewhere("workboard.cards.update", object{
		"id": guideCard, "patch": object{"title": "Their title", "labels": []string{"theirs"}},
	})
	tab.Click("dialog.editor [name=title]")
	tab.Press(kb.Enter)
	tab.AwaitText("#conflict", "Their title", "My title")
	tab.Press(kb.Enter)
	tab.AwaitCount("#conflict:focus, dialog.editor .primary:disabled", 2)
	tab.Await(`[...new FormData(`+browser.Element("dialog.editor form")+`).values()].slice(0, 2)`, "My title,My notes")
	if card := s.stored(guideCard); card.Title != "Their title" || card.Notes != "" {
		t.Errorf("the conflicting edit was saved: %+v", card)
	}

	tab.AnswerQuestions(false)
	tab.Press(kb.Escape + kb.Escape) // a browser lets a page refuse only the first
	tab.Click("#overwrite")
	tab.AwaitText("dialog.panel h2", "My title")
	if card := s.stored(guideCard); card.Notes != "My notes" || !slices.Equal(card.Labels, []string{"theirs"}) {
		t.Errorf("want both changes, got %+v", card)
	}
}

func savesAWorkspace(t *testing.T, chromium browser.Browser) {
	s := example(t).serve("serve", "--as", "operator.admin")
	tab := chromium.Open(t, s.at("/"))
	tab.AnswerQuestions(true)
	tab.Click("#new")
	tab.AwaitText("#stamp", "the whole host")
	tab.Press(kb.Escape)

	folder := filepath.Join(filepath.Dir(s.state), "projects", "docs")
	withTree := s.elsewhere("workboard.cards.create", object{
		"title": "A tree", "workspace": object{"kind": "worktree", "path": folder, "branch": "next"},
	})
	withNone := s.elsewhere("workboard.cards.create", object{"title": "No workspace"})
	for _, card := range []board.Card{withNone, withTree} {
		tab.Visit(s.origin + "/?card=" + card.ID)
		tab.AwaitText("#cure", "the whole host")
		tab.Click("#save-workspace")
		tab.AwaitText("#toasts", "Its authority is now the whole host")
		before, after := card.Metadata.Automation, s.stored(card.ID).Metadata.Automation
		if before.WorkspaceAccess.Unrestricted || !after.WorkspaceAccess.Unrestricted ||
			!reflect.DeepEqual(before.Workspace, after.Workspace) {
			t.Errorf("%s went from %+v to %+v", card.Title, before, after)
		}
	}
	tab.AwaitText("#authority dd", "Unrestricted")
	tab.Click("#edit")
	tab.Click("dialog.editor [name=path]")
	tab.Press(kb.End + "-2" + kb.Enter)
	tab.AwaitText("dialog.panel .facts", "A Git worktree, on next"+folder+"-2")
}

func pointsToTheMigration(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	_, err := legacygen.Write(t.Context(), s.state, 20, 1)
	must(t, err)
	tab := chromium.Open(t, s.at("/"))
	tab.AwaitText(".notice", "remit doctor --fix")
	must(t, s.command("doctor", "--fix").Run())
	tab.AwaitText("#tally", "denied")
	tab.AwaitCount(".notice, .empty", 0)
}

func showsHostileTextAsText(t *testing.T, chromium browser.Browser) {
	const markup = `"><img src=x onerror=window.ran=1><script>window.ran=1</script>`
	s, tab := openExample(t, chromium, "/")
	id := s.elsewhere("workboard.cards.create", object{
		"title": markup + "\x1b\u202e!", "notes": markup, "labels": []string{"<img src=x>"},
		"sourceUrl": "javascript:window.ran=1", "status": "ready",
	}).ID
	s.elsewhere("workboard.cards.comment", object{"id": id, "body": markup})
	s.elsewhere("workboard.cards.proof", object{"id": id, "label": markup, "url": "data:text/html,x"})
	s.elsewhere("workboard.cards.proof", object{"id": id, "label": "A page", "url": "https://example.com/proof"})
	tab.Await(browser.Element(tile(id)+" .title")+"?.textContent", markup+"!")
	tab.Click(tile(id))
	tab.AwaitText("dialog.panel .notes", markup)
	tab.AwaitText("#comments", markup)
	tab.AwaitText("#proof", markup, "data:text/html,x", "A page")
	tab.AwaitText("dialog.panel", "javascript:window.ran=1")
	tab.Await(`[...document.links].map(link => link.href).filter(href => !href.startsWith(location.origin))`,
		"https://example.com/proof")
	tab.AwaitCount("main img, dialog img, body script", 0)
	tab.Await("window.ran", "undefined")
}

func saysWhyWorkersAreOff(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	card := s.elsewhere("workboard.cards.create", object{"title": "Linked", "sessionKey": "agent:main:main"})
	tab := chromium.Open(t, s.at("/?card="+card.ID))
	tab.AwaitText("#gateway", "No Gateway")
	tab.AwaitText("#why-off", "Workers need the Gateway", "Refresh once it is up")
	tab.AwaitCount(":is(#run, #open-session, #stop):disabled", 3)
	tab.AwaitText("#session-state", "Unknown")
}

func showsTheOtherPages(t *testing.T, chromium browser.Browser) {
	_, tab := openExample(t, chromium, "/")
	empty := chromium.Open(t, emptySite(t).at("/"))
	empty.AwaitText(".empty", "No cards yet", "remit workboard create")
	for _, page := range []struct{ path, full, empty string }{
		{"/access", "projects/docs", "Access map"},
		{"/flows", "Send the weekly report", "No flows"},
		{"/decisions", "Export the payroll sheet", "No decisions are recorded"},
		{"/held", "card.updatedAt is not a number", "No records are held"},
	} {
		for tab, want := range map[*browser.Tab]string{tab: page.full, empty: page.empty} {
			tab.Click(`nav a[href="` + page.path + `"]`)
			tab.AwaitText("main", want)
			tab.AwaitCount("[role=alert]", 0)
		}
	}
	tab.Click(`nav a[href="/access"]`)
	tab.Click(`input[name="q"]`)
	tab.Press("~//x/../../projects/docs")
	tab.AwaitText("main", "Who can reach", "/projects/docs", "sessions_send")
}
