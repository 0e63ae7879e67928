//go:build slow && unix

package web_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/testenv/browser"
)

func tile(id string) string       { return `.tiles [data-card="` + id + `"]` }
func column(status string) string { return `.column[data-status="` + status + `"] ` }

func titles(within string) string {
	return "[...document.querySelectorAll(`" + within + " .tile .title`)].map(link => link.textContent).join('|')"
}

const focusedCard = `document.activeElement.closest(".tile")?.dataset.card`

// scenario is one visit to a server of its own.
type scenario func(t *testing.T, chromium browser.Browser)

func inABrowser(t *testing.T, scenarios map[string]scenario) {
	t.Parallel()
	chromium := browser.Launch(t)
	for name, play := range scenarios {
		t.Run(name, func(t *testing.T) { play(t, chromium) })
	}
}

func openExample(t *testing.T, chromium browser.Browser, path string) (*site, *browser.Tab) {
	s := example(t)
	tab := chromium.Open(t, s.at(path))
	tab.AwaitText("#link", "Live")
	return s, tab
}

// awaitMoved waits for the page to hear back, and then wants the card stored with this status.
func (s *site) awaitMoved(tab *browser.Tab, id, status string) {
	s.t.Helper()
	tab.AwaitText("#toasts", "Moved", "to "+strings.ToUpper(status[:1])+status[1:])
	tab.AwaitCount(column(status)+tile(id), 1)
	if got := s.stored(id).Status; got != status {
		s.t.Errorf("the card is stored as %s, want %s", got, status)
	}
}

func (s *site) order(status string) (ids []string) {
	for _, card := range payload[api.BoardView](s, "remit.board", nil).Cards {
		if card.Status == status {
			ids = append(ids, card.ID)
		}
	}
	return ids
}

func TestBoardInABrowser(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"columns and verdicts": showsVerdicts, "filters": filters, "drag": dragging, "drag of a held card": draggingAHeldCard,
		"keys": movingByKeys, "menu": movingByMenu, "read-only": readOnly, "narrow": narrowScreen,
		"dispatch preview": previewsDispatch,
	})
}

func showsVerdicts(t *testing.T, chromium browser.Browser) {
	_, tab := openExample(t, chromium, "/")
	tab.Await(`[...document.querySelectorAll(".column")].map(column => column.dataset.status)`,
		"triage,backlog,todo,scheduled,ready,running,review,blocked,done")
	tab.Await("location.search", "")
	tab.AwaitCount(".tile:not(:has(.verdict))", 0)
	tab.AwaitText(tile(guideCard)+" .verdict", "Allowed")
	tab.AwaitText(tile(logsCard)+" .verdict", "Denied", "sandbox.shared")
	tab.AwaitText(tile(indexCard)+" .verdict", "Denied", "sandbox.stale")
}

func filters(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.AwaitText("select[name=board]", "Research (empty)", "Spring launch (empty, archived)")
	tab.Choose("select[name=board]", "website")
	tab.Await("location.search", "?board=website")
	tab.Await(titles(""), "Translate the pricing page|Shrink the hero image")

	tab.Visit(s.origin + "/?board=research")
	tab.AwaitText(".empty", "No cards yet")
	tab.Await(browser.Element("select[name=board]")+".value", "research")
	tab.Choose("select[name=board]", "")
	tab.Await("location.href", s.origin+"/")
	tab.AwaitCount(tile(guideCard), 1)

	tab.Choose("select[name=label]", "bug")
	tab.Await(titles(""), "Search finds nothing for accented words|Fix the login form")
	tab.Choose("select[name=agent]", "web")
	tab.Await(titles(""), "Fix the login form")
	tab.Choose("select[name=verdict]", "allowed")
	tab.AwaitText(".empty", "No card matches")
	tab.Click(".empty a")
	tab.Choose("select[name=verdict]", "denied")
	tab.Press("/ROTATE logs")
	tab.Await(titles(""), "Rotate the logs")
	tab.Await("location.search", "?verdict=denied&q=ROTATE+logs")
}

func dragging(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.Grab(tile(payrollCard))
	tab.DragTo(column("todo"))
	tab.AwaitCount(column("todo")+".source", 1)
	tab.Await("getComputedStyle("+browser.Element(".tiles .source")+").opacity < 0.5", "true")
	tab.Await(
		`[...document.querySelectorAll(".column")].every(column => getComputedStyle(column).outlineStyle !== "none")`, "true",
	)
	s.elsewhere("workboard.cards.comment", object{"id": payrollCard, "body": "This is no conflict."})
	tab.Drop()
	s.awaitMoved(tab, payrollCard, "todo")
	tab.AwaitCount("[data-drop], .source, .carried, dialog", 0)
	tab.AwaitCount(tile(payrollCard), 1)

	tab.Grab(tile(logsCard))
	tab.DragTo(column("blocked"))
	tab.AwaitCount(column("blocked")+".source", 1)
	tab.Press(kb.Escape)
	tab.AwaitCount("[data-drop], .source, .carried", 0)
	tab.Drop()

	tab.Grab(tile(loginCard))
	tab.DragTo(tile(guideCard) + " .title")
	tab.AwaitCount(tile(loginCard)+":first-child", 1)
	tab.Drop()
	s.awaitMoved(tab, loginCard, "ready")
	if got, want := s.order("ready"), []string{loginCard, guideCard, logsCard, indexCard}; !slices.Equal(got, want) {
		t.Errorf("the stored order is %v, want %v", got, want)
	}
}

func draggingAHeldCard(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	child := s.elsewhere("workboard.cards.create", object{"title": "Waits for the guide", "parents": []string{guideCard}})
	tab.Grab(tile(child.ID))
	tab.DragTo(column("running"))
	tab.AwaitCount(
		strings.TrimSpace(column("running"))+"[data-drop=held], "+strings.TrimSpace(column("backlog"))+"[data-drop=valid]", 2,
	)
	tab.Drop()
	tab.AwaitText("#toasts", "cannot go to Running", "Waits for other cards")
	tab.AwaitCount(column("todo")+tile(child.ID), 1)
	if after := s.stored(child.ID); after.UpdatedAt != child.UpdatedAt {
		t.Errorf("the card became %+v", after)
	}

	tab.Click(tile(child.ID) + " button")
	tab.Click(`dialog.menu [data-status=scheduled]`)
	s.awaitMoved(tab, child.ID, "scheduled")
	tab.Press(kb.ArrowRight + kb.Enter)
	tab.AwaitText("#toasts", "cannot go to Ready")
}

func movingByKeys(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.AwaitCount(tile(guideCard), 1)
	for presses := 0; !browser.Eval[bool](tab, focusedCard+` === "`+guideCard+`"`); presses++ {
		if presses > 30 {
			t.Fatal("Tab does not reach the Ready column")
		}
		tab.Press(kb.Tab)
	}
	tab.Press(kb.ArrowDown)
	tab.Await(focusedCard, payrollCard)
	tab.Press(kb.ArrowUp, chromedp.ModifierShift)
	s.awaitMoved(tab, payrollCard, "ready")
	if got := s.order("ready"); got[0] != payrollCard {
		t.Errorf("the stored order is %v", got)
	}
	before := s.stored(payrollCard)
	tab.Press(kb.ArrowRight + kb.ArrowRight + kb.Escape)
	tab.AwaitCount(column("ready")+tile(payrollCard), 1)
	tab.Press(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.Enter)
	s.awaitMoved(tab, payrollCard, "blocked")
	if after := s.stored(payrollCard); len(after.Events) != len(before.Events)+1 {
		t.Errorf("one drop led to the events %+v", after.Events[len(before.Events):])
	}

	tab.Press(kb.Enter)
	tab.AwaitText("dialog.panel h2", "Export the payroll sheet")
	tab.Press(kb.Escape)
	tab.Await(focusedCard, payrollCard)

	tab.Press(strings.Repeat(kb.ArrowLeft, 5) + kb.Enter)
	s.awaitMoved(tab, payrollCard, "todo")
	tab.Press(kb.ArrowRight + kb.ArrowRight + kb.Enter)
	s.awaitMoved(tab, payrollCard, "ready")
}

func movingByMenu(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.Click(tile(guideCard) + " button")
	tab.AwaitCount("dialog.menu [role=menuitemradio]", len(board.Statuses))
	tab.Click(`dialog.menu [data-status=backlog]`)
	s.awaitMoved(tab, guideCard, "backlog")
	tab.Press("m")
	tab.AwaitCount("dialog.menu", 1)
	tab.Press(kb.ArrowDown + kb.Enter)
	s.awaitMoved(tab, guideCard, "todo")
}

func readOnly(t *testing.T, chromium browser.Browser) {
	s := example(t).serve("serve")
	before := s.stored(guideCard)
	tab := chromium.Open(t, s.at("/"))
	tab.AwaitText(".banner", "Read-only", "--as operator.write")
	tab.AwaitText(tile(logsCard)+" .verdict", "sandbox.shared")
	tab.AwaitCount("#new:disabled", 1)
	tab.AwaitCount(".tile button", 0)
	tab.Grab(tile(guideCard))
	tab.DragTo(column("todo"))
	tab.AwaitCount(".source", 0)
	tab.Drop()

	tab.Click(tile(guideCard))
	tab.AwaitText("#why-off", "--as operator.write")
	tab.AwaitCount("dialog.panel :is(form, #edit, #run:enabled, select:enabled)", 0)
	tab.Press(kb.Escape)
	tab.Await(focusedCard, guideCard)
	tab.Press(kb.ArrowRight)
	tab.Await(`document.activeElement.closest(".column").dataset.status`, "running")

	refusal := browser.Eval[string](
		tab,
		`import("/static/api.js").then(api => api.call("workboard.cards.delete", {id: "`+guideCard+
			`"})).then(() => "done", error => error.message)`,
	)
	if !strings.Contains(refusal, "--as operator.write") || s.stored(guideCard).UpdatedAt != before.UpdatedAt {
		t.Errorf("a call from the page's own script gave %q", refusal)
	}
}

func narrowScreen(t *testing.T, chromium browser.Browser) {
	s, tab := openExample(t, chromium, "/")
	tab.Resize(360, 740)
	for path, content := range map[string]string{
		"/": ".tile", "/?card=" + indexCard: "#container table", "/access": "#access li", "/flows": "[data-flow]",
		"/decisions": ".rows", "/held": ".command",
	} {
		tab.Visit(s.origin + path)
		tab.Await(browser.Element(content)+" !== null", "true")
		tab.Await(
			`[...document.querySelectorAll("html, .page, dialog, dialog .body")].filter(e => e.scrollWidth > `+
				`Math.min(e.clientWidth, 360)).length`,
			"0",
		)
	}
}

func previewsDispatch(t *testing.T, chromium browser.Browser) {
	s := example(t)
	tab := chromium.Open(t, s.at("/"))
	before := s.stored(guideCard)
	tab.Click("#dispatch")
	tab.AwaitText("dialog.dispatch", "Dry run", "1 would start", "Would startUpdate the install guide",
		"sandbox.shared", "Workers need a Gateway")
	tab.AwaitCount("dialog.dispatch .primary:disabled", 1)
	if after := s.stored(guideCard); after.UpdatedAt != before.UpdatedAt {
		t.Errorf("the preview changed the card to %+v", after)
	}
}
