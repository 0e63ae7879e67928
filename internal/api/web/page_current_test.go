//go:build slow && unix

package web_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/damage"
)

const panelStatus = "dialog.panel select[aria-label=Status]"

// Each scenario has a board of its own, named after it, on one server.
func TestTheBoardStaysTrue(t *testing.T) {
	t.Parallel()
	chromium, served := browser.Launch(t), emptySite(t, "--as", "operator.admin")
	for name, play := range map[string]func(*ownBoard){
		"versions": keepsTextAndVersionTogether, "deleting": deletesOnlyWhatWasShown,
		"carrying": readsThroughACarry, "failures": readsAgainAfterAFailure, "time": followsTimeAlone,
		"refusals": saysWhereARefusedCardIs, "gaps": dropsIntoAGap, "long": keepsHandledCardsInSight,
		"search": findsWhatATileShows,
	} {
		t.Run(name, func(t *testing.T) {
			s := *served
			s.t = t
			tab := chromium.Open(t, s.at("/?board="+name))
			tab.AwaitCount(".columns", 1)
			play(&ownBoard{&s, tab, name})
		})
	}
}

type ownBoard struct {
	*site
	tab *browser.Tab
	id  string
}

func (b *ownBoard) add(title, status string) string {
	b.t.Helper()
	return payload[struct{ Card struct{ ID string } }](b.site, "workboard.cards.create",
		object{"title": title, "status": status, "boardId": b.id}).Card.ID
}

func (b *ownBoard) change(id string, patch object) {
	b.t.Helper()
	payload[object](b.site, "workboard.cards.update", object{"id": id, "patch": patch})
}

// stopReading keeps the page as it is, as typing does, once no read is on its way.
func (b *ownBoard) stopReading() {
	b.t.Helper()
	browser.Eval[chromedp.Void](b.tab,
		`import("/static/live.js").then(live => (live.holdReloads(), live.reloadNow())).then(() => {})`)
}

func (b *ownBoard) focus(id string) {
	b.t.Helper()
	b.tab.AwaitCount(tile(id), 1)
	browser.Eval[chromedp.Void](b.tab, browser.Element(tile(id)+" a")+".focus()")
}

func (b *ownBoard) moveByMenu(id, status string) {
	b.t.Helper()
	b.tab.Click(tile(id) + " button")
	b.tab.Click("dialog.menu [data-status=" + status + "]")
}

func keepsTextAndVersionTogether(b *ownBoard) {
	id, tab := b.add("Shared", "todo"), b.tab
	tab.Click(tile(id))
	tab.AwaitCount(panelStatus, 1)
	b.stopReading()
	b.change(id, object{"notes": "Theirs"})
	tab.Choose(panelStatus, "backlog")
	b.awaitMoved(tab, id, "backlog")
	tab.Click("#edit")
	tab.Await(browser.Element(field("notes"))+"?.value", "Theirs")
	tab.Await(browser.Element(field("status"))+".value", "backlog")
	tab.Press(kb.Escape)

	// An editor that opens before the move is answered has the old text, and so the old version.
	b.change(id, object{"notes": "Theirs again"})
	answer := tab.Delay("remit.card.place")
	tab.Choose(panelStatus, "review")
	tab.Click("#edit")
	answer(true)
	b.awaitMoved(tab, id, "review")
	tab.Fill(field("notes"), "Mine")
	tab.Click(saveButton)
	tab.AwaitText("#conflict", "Theirs again")
	if notes := b.stored(id).Notes; notes != "Theirs again" {
		b.t.Errorf("the notes are %q", notes)
	}
}

func deletesOnlyWhatWasShown(b *ownBoard) {
	id, tab := b.add("Doomed", "todo"), b.tab
	tab.AnswerQuestions(true)
	tab.Click(tile(id))
	tab.AwaitCount(panelStatus, 1)
	b.stopReading()
	b.change(id, object{"notes": "Seen with the move"})
	tab.Choose(panelStatus, "backlog")
	tab.AwaitText("dialog.panel .notes", "Seen with the move")
	b.change(id, object{"notes": "Not seen yet"})
	tab.Click("#delete")
	tab.AwaitText("#toasts .bad", "changed elsewhere meanwhile, so it is not deleted")
	tab.AwaitText("dialog.panel .notes", "Not seen yet")
	tab.Click("#delete")
	tab.AwaitText("#toasts", "Deleted “Doomed”")
}

func readsThroughACarry(b *ownBoard) {
	id, tab := b.add("Carried", "todo"), b.tab
	b.focus(id)
	b.stopReading()
	other := b.add("Meanwhile", "todo")
	answer := tab.Delay("remit.board")
	browser.Eval[chromedp.Void](tab, browser.Element("#refresh")+".click()")
	tab.AwaitDelayed()
	tab.Press(kb.ArrowRight)
	answer(true)
	tab.AwaitCount(tile(other)+", "+column("scheduled")+tile(id), 2)
	tab.Press(kb.Escape)
	tab.Await(titles(column("todo")), "Carried|Meanwhile")
}

func readsAgainAfterAFailure(b *ownBoard) {
	tab := b.tab
	browser.Eval[chromedp.Void](tab, `(real => {
		window.failing = true;
		window.fetch = (...call) => (window.failing ? Promise.resolve(new Response("Busy", {status: 503})) : real(...call));
	})(window.fetch)`)
	id := b.add("Missed", "todo")
	tab.AwaitText("main", "Busy")
	tab.AwaitCount("#link:not(.good)", 1)
	browser.Eval[bool](tab, "window.failing = false")
	tab.AwaitText("#link", "Live")
	if !browser.Eval[bool](tab, browser.Element(tile(id))+" !== null") {
		b.t.Error("the page is live without the card")
	}
}

func followsTimeAlone(b *ownBoard) {
	tab := b.tab
	id, idle := b.add("Approved", "todo"), b.add("Left waiting", "ready")
	b.change(id, object{"agentId": "main"})
	b.change(idle, object{"agentId": "main"})
	b.replaceGrants(`{agents: {main: {host: true, requireApproval: true}}}`)
	b.t.Cleanup(func() { b.replaceGrants("{}") })
	tab.AwaitText(tile(id), "it has no approval")
	b.approveFor(id, "1h")
	tab.Click(tile(id))
	tab.AwaitText("#approval", "Valid")
	tab.AwaitCount(tile(id)+" .verdict[title*=approval]", 0)
	tab.AwaitText("dialog.panel .push", "just now")

	b.approveFor(id, "4s")
	// No answer names the moment, an hour after its last change, from which a ready card needs attention.
	damage.ExecSQL(b.t, filepath.Join(b.state, statedir.BoardDB),
		fmt.Sprintf("UPDATE workboard_cards SET updated_at = %d WHERE id = '%s'",
			time.Now().Add(8*time.Second-time.Hour).UnixMilli(), idle))
	tab.AwaitText("#approval", "Expired")
	tab.AwaitText(tile(id), "its approval has expired")
	browser.Eval[bool](tab, "(now => Boolean((Date.now = () => now() + 2 * 36e5)))(Date.now)")
	tab.AwaitCount(tile(idle)+" .attention", 1)
	tab.AwaitText("dialog.panel .push", "2 hours ago")
}

func saysWhereARefusedCardIs(b *ownBoard) {
	id, other, tab := b.add("Contested", "todo"), b.add("Bystander", "todo"), b.tab
	tab.AwaitCount(".tile", 2)
	b.stopReading()
	b.change(id, object{"status": "blocked"})
	answer := tab.Delay("remit.card.place")
	b.moveByMenu(id, "backlog")
	b.moveByMenu(id, "triage")
	b.moveByMenu(other, "review")
	answer(true)
	tab.AwaitText("#toasts", "“Contested” is in Blocked. It was changed elsewhere")
	tab.AwaitCount(column("blocked")+tile(id), 1)
	b.awaitMoved(tab, other, "review")

	// The first of two moves is stored, and a new parent refuses the second.
	b.stopReading()
	answer = tab.Delay("remit.card.place")
	b.moveByMenu(other, "backlog")
	tab.AwaitDelayed()
	b.moveByMenu(other, "ready")
	payload[object](b.site, "workboard.cards.linkDependency", object{"parentId": id, "childId": other})
	status := b.stored(other).Status
	answer(true)
	tab.AwaitText("#toasts", "“Bystander” is in "+strings.ToUpper(status[:1])+status[1:])
	tab.AwaitCount(column(status)+tile(other), 1)

	answer = tab.Delay("remit.card.place")
	b.change(id, object{"status": "blocked"})
	payload[object](b.site, "workboard.cards.delete", object{"id": id})
	b.moveByMenu(id, "todo")
	answer(true)
	tab.AwaitText("#toasts", "“Contested” has been deleted elsewhere")
}

func dropsIntoAGap(b *ownBoard) {
	first, second, third := b.add("First", "review"), b.add("Second", "review"), b.add("Third", "review")
	dropped, tab := b.add("Dropped", "todo"), b.tab
	for _, drop := range []struct {
		card, above string
		want        []string
	}{
		{dropped, second, []string{first, dropped, second, third}},
		{third, first, []string{third, first, dropped, second}},
	} {
		tab.Grab(tile(drop.card))
		tab.DragAbove(tile(drop.above))
		tab.AwaitCount(".source + "+`[data-card="`+drop.above+`"]`, 1)
		tab.Drop()
		tab.AwaitText("#toasts", "Moved “"+b.stored(drop.card).Title)
		got := slices.DeleteFunc(b.order("review"), func(id string) bool { return !slices.Contains(drop.want, id) })
		if !slices.Equal(got, drop.want) {
			b.t.Errorf("the stored order is %v, want %v", got, drop.want)
		}
	}
}

func keepsHandledCardsInSight(b *ownBoard) {
	for i := range 35 {
		b.add(fmt.Sprint("Filler ", i), "todo")
	}
	byMouse, byKeys, byMenu := b.add("Mouse", "backlog"), b.add("Keys", "backlog"), b.add("Menu", "backlog")
	tab := b.tab
	tab.Grab(tile(byMouse))
	tab.DragTo(column("todo") + ".more")
	tab.DragTo(column("todo") + ".more") // the card's own mark has pushed the button down
	tab.Drop()
	b.awaitMoved(tab, byMouse, "todo")
	b.focus(byKeys)
	tab.Press(kb.ArrowRight + kb.Enter)
	tab.AwaitText("#toasts", "Moved “Keys”")
	b.moveByMenu(byMenu, "todo")
	tab.AwaitText("#toasts", "Moved “Menu”")
	tab.Click("#new")
	tab.Press("New" + kb.Enter)
	tab.Await("document.activeElement.textContent", "New")
	tab.Await(titles(column("todo"))+".split('|').slice(29)", "Filler 29,Mouse,Keys,Menu,New")
	tab.AwaitText(column("todo")+".more", "5 left")

	// A card that is dropped further up pushes no other out of sight.
	top := b.add("Top", "backlog")
	tab.Grab(tile(top))
	tab.DragTo(column("todo") + "h2")
	tab.Drop()
	b.awaitMoved(tab, top, "todo")
	tab.AwaitCount(column("todo")+".tile", 35)
}

func findsWhatATileShows(b *ownBoard) {
	id, tab := b.add("Sought", "todo"), b.tab
	b.add("Other", "todo")
	b.change(id, object{
		"agentId": "nobody", "priority": "urgent", "labels": []string{"ops"},
		"scheduledAt": time.Now().Add(time.Hour).UnixMilli(),
	})
	tab.AwaitText(tile(id), "@nobody", "Not before")
	whole := browser.Eval[string](tab, browser.Element(tile(id))+`.innerText.replace(/\s+/g, " ")`)
	for search, want := range map[string]string{
		"@nobody": "Sought", "Urgent": "Sought", "not before": "Sought", whole: "Sought", "unassigned": "Other", "@ops": "",
	} {
		tab.Fill("input[name=q]", search)
		tab.Await(titles(""), want)
	}

	// On a narrow screen, the only match lies several columns to the right.
	b.add("Finished", "done")
	tab.AwaitText("#tally", "3 cards")
	tab.Resize(390, 760)
	tab.Fill("input[name=q]", "Finished")
	tab.Await(titles(""), "Finished")
	tab.Await("(box => box.left >= 0 && box.right <= innerWidth)("+browser.Element(".tile")+".getBoundingClientRect())",
		"true")
}
