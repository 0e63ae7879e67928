//go:build slow && unix

package web_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/testenv/browser"
)

const saveButton = "dialog.editor .primary"

func field(name string) string { return "dialog.editor [name=" + name + "]" }

func TestThePageLosesNothing(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"limits": showsLimits, "a full card": showsWhatWasPushedOff, "a 21st attachment": keepsTheOldestAttachment,
		"slow answers": keepsWhatIsTypedMeanwhile, "a lost reply": createsOnce,
		"a failed read": keepsAFormThroughAFailedRead, "the end of a column": carriesToTheEndOfItsColumn,
		"a failed move": putsACardBack, "an archived neighbour": ordersAboveAnArchivedCard, "cleared fields": savesAsShown,
		"a lost comment": commentsOnce, "an unsent proof": keepsAProof, "keys on the status": storesNoStatusThatIsPassed,
	})
}

func showsLimits(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/?card="+guideCard)
	tab.Click("#edit")
	for name, texts := range map[string][2]string{
		"title":  {strings.Repeat("t", 181), strings.Repeat("t", 180)},
		"notes":  {strings.Repeat("n", 4001), strings.Repeat("n", 4000)},
		"labels": {"a,b,c,d,e,f,g,h,i,j,k,l,m", "a, b,c,d,e,f,g,h,i,j,k,l,l"},
	} {
		tab.Fill(field(name), texts[0])
		tab.AwaitCount(".gauge.over, "+saveButton+":disabled", 2)
		tab.Fill(field(name), texts[1])
	}
	tab.Click(saveButton)
	tab.AwaitText("#toasts", "Saved")
	if card := s.stored(guideCard); len(card.Title) != 180 || len(card.Notes) != 4000 || len(card.Labels) != 12 {
		t.Errorf("stored %+v", card)
	}
	tab.AwaitText("dialog.panel .notes", strings.Repeat("n", 4000)) // they move the button that is clicked next
	tab.Fill("#comments textarea", " ")
	tab.Click("#comments button")
	tab.AwaitText("#toasts", "The comment cannot be empty")
}

func showsWhatWasPushedOff(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	id := s.elsewhere("workboard.cards.create", object{"title": "Full"}).ID
	for i := range 50 {
		payload[object](s, "workboard.cards.comment",
			object{"id": id, "body": fmt.Sprint("<b>", i, "</b>"), "keepAll": true})
	}
	if answer := s.call("workboard.cards.comment", object{"id": id, "body": "Refused", "keepAll": true}); answer.OK {
		t.Error("a comment pushes another off in spite of keepAll")
	}
	tab := chromium.Open(t, s.at("/?card="+id))
	tab.AnswerQuestions(false) // nothing is lost, so nothing is asked
	tab.AwaitText("#comments", "<b>0</b>")
	tab.AwaitCount("#kept", 0)
	tab.Fill("#comments textarea", "One more")
	tab.Click("#comments button")
	tab.AwaitText("#toasts", "The comment is added")
	tab.Click("#kept summary")
	tab.AwaitText("#kept", "Comments", "<b>0</b>")

	// Taking a card back leaves a comment too.
	s.elsewhere("workboard.cards.claim", object{"id": id, "ownerId": "somebody"})
	tab.Click("#take-back")
	tab.AwaitText("#kept", "<b>0</b>", "<b>1</b>")
}

func keepsTheOldestAttachment(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	id := s.elsewhere("workboard.cards.create", object{"title": "Full"}).ID
	for i := range 20 {
		payload[object](s, "workboard.cards.attachments.add",
			object{"id": id, "fileName": fmt.Sprint("file-", i), "contentBase64": "YQ=="})
	}
	tab := chromium.Open(t, s.at("/?card="+id))
	tab.AwaitText("#attachments", "file-0")
	must(t, os.WriteFile(filepath.Join(s.root, "more.txt"), []byte("more"), 0o600))
	tab.Upload("#attachments input", filepath.Join(s.root, "more.txt"))
	tab.Click("#attachments form button")
	tab.AwaitText("#attachments", "more.txt")
	tab.Click("#kept summary")
	tab.AwaitText("#kept", "file-0")
	link := browser.Eval[string](tab, browser.Element("#kept a")+".pathname")
	if got := send(t, http.MethodGet, s.at(link), ""); got.status != http.StatusOK || got.body != "a" {
		t.Errorf("%s gives %+v", link, got)
	}
}

func keepsWhatIsTypedMeanwhile(t *testing.T, chromium browser.Browser) {
	_, tab := openExample(t, chromium, "/?card="+guideCard)
	answer := tab.Delay("workboard.cards.comment")
	tab.Fill("#comments textarea", "First")
	tab.Click("#comments button")
	tab.Fill("#comments textarea", "Firstly, a second")
	answer(true)
	tab.AwaitText("#comments .rows", "First")
	tab.Await(browser.Element("#comments textarea")+".value", "Firstly, a second")
	tab.Fill("#comments textarea", "")

	answer = tab.Delay("remit.card.save")
	tab.Click("#edit")
	tab.Fill(field("title"), "Slow")
	tab.Press(kb.Enter + kb.Escape)
	tab.AwaitCount("dialog.editor", 0)
	tab.Click("dialog.panel [aria-label=Close]")
	tab.Click("#new")
	tab.Press("Another")
	answer(true)
	tab.AwaitText("#toasts", "Saved “Slow”")
	tab.Await(browser.Element(field("title"))+".value", "Another")
}

func createsOnce(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	tab := chromium.Open(t, s.at("/?label=other"))
	tab.Click("#new")
	answer := tab.Delay("workboard.cards.create")
	tab.Press("Once" + kb.Enter)
	answer(false)
	tab.AwaitText("dialog.editor footer", "not known what was done")
	tab.Press(" only" + kb.Enter)
	tab.AwaitText("dialog.panel h2", "Once only") // the filter hides its tile

	// A save that nobody answered has been stored, so going back to the old title is a change.
	tab.Click("#edit")
	tab.Fill(field("title"), "Oops")
	answer = tab.Delay("remit.card.save")
	tab.Press(kb.Enter)
	answer(false)
	tab.AwaitText("dialog.editor footer", "not known what was done")
	tab.Fill(field("title"), "Once only")
	tab.Press(kb.Enter)
	tab.AwaitText("#toasts", "Saved “Once only”")
	cards := payload[struct{ Cards []board.Card }](s, "workboard.cards.list", nil).Cards
	if len(cards) != 1 || cards[0].Title != "Once only" {
		t.Errorf("stored %+v", cards)
	}
}

func putsACardBack(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.Click(tile(guideCard) + " button")
	s.stop()
	tab.Click(`dialog.menu [data-status=backlog]`)
	tab.AwaitText("#toasts", "is back in Ready")
	tab.AwaitCount(column("ready")+tile(guideCard)+":first-child", 1)
}

func keepsAFormThroughAFailedRead(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/?card="+guideCard)
	tab.Click("#proof summary")
	tab.Fill("#proof [name=label]", "The links")
	s.stop()
	tab.Press(kb.Enter)
	tab.AwaitText("dialog.panel .body", "remit did not answer")
	tab.Await(browser.Element("#proof [name=label]")+".value", "The links")
}

func carriesToTheEndOfItsColumn(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.AwaitCount(tile(guideCard), 1)
	browser.Eval[chromedp.Void](tab, browser.Element(tile(guideCard)+" a")+".focus()")
	tab.Press(kb.ArrowRight + kb.ArrowLeft + kb.Enter)
	tab.AwaitText("#toasts", "Moved")
	moved, other := s.stored(guideCard), s.stored(payrollCard)
	if moved.Status != "ready" || moved.Position <= other.Position {
		t.Errorf("it is at %v in %s, and the other card at %v", moved.Position, moved.Status, other.Position)
	}
}

func ordersAboveAnArchivedCard(t *testing.T, chromium browser.Browser) {
	s := example(t)
	s.elsewhere("workboard.cards.archive", object{"id": guideCard, "archived": true})
	tab := chromium.Open(t, s.at("/?archived=1"))
	tab.AwaitCount(tile(payrollCard), 1)
	browser.Eval[chromedp.Void](tab, browser.Element(tile(payrollCard)+" a")+".focus()")
	tab.Press(kb.ArrowUp, chromedp.ModifierShift)
	tab.AwaitText("#toasts", "Moved")
	if moved, archived := s.stored(payrollCard), s.stored(guideCard); moved.Position >= archived.Position {
		t.Errorf("it is at %v, and the archived card at %v", moved.Position, archived.Position)
	}
}

func savesAsShown(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", "operator.admin")
	id := s.elsewhere("workboard.cards.create", object{
		"title": "Later", "scheduledAt": time.Now().Add(time.Hour).UnixMilli(),
	}).ID
	payload[object](s, "workboard.cards.update", object{
		"id": id, "workspace": object{"kind": "worktree", "path": s.root, "branch": "next"},
	})
	tab := chromium.Open(t, s.at("/?card="+id))
	save := func(edit func(), want board.Workspace) {
		t.Helper()
		tab.Click("#edit")
		edit()
		tab.Click(saveButton)
		tab.AwaitCount("dialog.editor", 0)
		if got := *s.stored(id).Metadata.Automation.Workspace; !reflect.DeepEqual(got, want) {
			t.Errorf("stored %+v, want %+v", got, want)
		}
		tab.Visit(s.origin + "/?card=" + id)
	}
	save(func() { tab.Fill(field("branch"), "") }, board.Workspace{Kind: "worktree", Path: s.root})
	save(func() {
		tab.Choose(field("kind"), "scratch")
		tab.Choose(field("status"), "ready")
		browser.Eval[bool](
			tab,
			`(input => ((input.value = ""), input.dispatchEvent(new Event("input", {bubbles: true}))))(`+
				browser.Element(field("scheduledAt"))+")",
		)
	}, board.Workspace{Kind: "scratch"})
	if card := s.stored(id); card.Status != "ready" || card.Metadata.Automation.ScheduledAt != 0 {
		t.Errorf("stored %+v", card)
	}
}

func commentsOnce(t *testing.T, chromium browser.Browser) {
	s := emptySite(t, "--as", api.Write)
	id := s.elsewhere("workboard.cards.create", object{"title": "Talk"}).ID
	tab := chromium.Open(t, s.at("/?card="+id))
	tab.Fill("#comments textarea", "Hello")
	answer := tab.Delay("workboard.cards.comment")
	tab.Click("#comments button")
	answer(false)
	tab.AwaitText("#toasts", "not known what was done")
	tab.AwaitCount("#comments .rows li", 1)
	tab.AwaitCount("#comments form[aria-busy]", 0)
	tab.Click("#comments button")
	tab.AwaitText("#toasts", "“Talk”: The comment is added")
	if comments := s.stored(id).Metadata.Comments; len(comments) != 1 {
		t.Errorf("stored %+v", comments)
	}
	// The same words, typed again, are meant again.
	tab.AwaitCount("#comments form[aria-busy]", 0)
	tab.Fill("#comments textarea", "Hello")
	tab.Click("#comments button")
	tab.AwaitCount("#comments .rows li", 2)
}

func keepsAProof(t *testing.T, chromium browser.Browser) {
	_, tab := openExample(t, chromium, "/?card="+guideCard)
	tab.Click("#proof summary")
	tab.Fill("#proof input", "Half a thought")
	tab.Click("dialog.panel [aria-label=Close]")
	tab.Click(tile(guideCard))
	tab.Await(browser.Element("#proof input")+"?.value", "Half a thought")
}

func storesNoStatusThatIsPassed(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/?card="+guideCard)
	const status = "dialog.panel select[aria-label=Status]"
	tab.AwaitCount(status, 1)
	before := len(s.stored(guideCard).Events)
	browser.Eval[chromedp.Void](tab, browser.Element(status)+".focus()")
	tab.Press(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown + kb.Enter)
	s.awaitMoved(tab, guideCard, "review")
	if events := s.stored(guideCard).Events[before:]; len(events) != 1 {
		t.Errorf("stored %+v", events)
	}
}
