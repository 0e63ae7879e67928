//go:build slow && unix

package web_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/browser"
	"github.com/remit/remit/internal/testenv/damage"
)

// desk is a tab on a server that several scenarios share. Each makes its own cards.
type desk struct {
	*site
	*browser.Tab
}

func atOneDesk(t *testing.T, scenarios map[string]func(desk)) {
	t.Parallel()
	chromium, shared := browser.Launch(t), emptySite(t, "--as", api.Write)
	for name, play := range scenarios {
		t.Run(name, func(t *testing.T) {
			s := *shared
			s.t = t
			play(desk{&s, chromium.Open(t, s.at("/"))})
		})
	}
}

// show creates a card, and opens its panel.
func (d desk) show(card object) (id string) {
	id = payload[api.CardResult](d.site, "workboard.cards.create", card).Card.ID
	d.Visit(d.origin + "/?card=" + id)
	d.AwaitCount("#edit", 1)
	return id
}

func (d desk) run(script string) { browser.Eval[chromedp.Void](d.Tab, "{"+script+"}") }

func (d desk) titled(title string) []board.Card {
	cards := payload[struct{ Cards []board.Card }](d.site, "workboard.cards.list", nil).Cards
	return slices.DeleteFunc(cards, func(card board.Card) bool { return card.Title != title })
}

// strand makes the next call of a method fail before it has left. It reaches the server when arrive is called.
func (d desk) strand(method string) (arrive func()) {
	d.run(`const real = fetch;
		window.fetch = async (path, init) => {
			if (!init?.body?.includes('"` + method + `"')) return real(path, init);
			[window.fetch, window.arrive] = [real, () => real(path, init).then(answer => answer.ok)];
			throw new TypeError("lost");
		};`)
	return func() { browser.Eval[bool](d.Tab, "window.arrive()") }
}

func TestTheEditorInABrowser(t *testing.T) {
	atOneDesk(t, map[string]func(desk){
		"a choice for each field": choosesForEachField, "a text with a newer version": distrustsAVersion,
		"a retried save": retriesASave, "a retried creation": retriesACreation, "a late comment": retriesAComment,
		"a hung save": keepsTheDraftOfAHungSave, "a cleared time": endsAWait, "a comma": keepsALabelWithAComma,
		"double clicks": actsOnceOnADoubleClick, "a flow's cancel": cancelsAFlowOnce, "held keys": actsOnceOnAHeldKey,
		"show more": showsMoreTwice, "authority": offersOnlyACure, "an approval": letsAnApprovalRunOut,
	})
}

func choosesForEachField(d desk) {
	id := d.show(object{"title": "Disputed"})
	d.Click("#edit")
	d.Fill(field("title"), "My title")
	d.Fill(field("notes"), "My notes")
	d.Fill(field("labels"), "same,too")
	d.elsewhere("workboard.cards.update", object{
		"id": id, "title": "Their title", "notes": "Their notes", "labels": "same, too", "priority": "high",
	})
	d.Click(saveButton)
	d.AwaitCount("#conflict tbody tr", 2)
	d.Click(field("keep-notes") + "[value=theirs]")
	d.Await(browser.Element(field("notes"))+".value", "Their notes")
	d.Click(field("keep-notes") + "[value=mine]")
	d.AwaitCount(saveButton+":disabled", 1)
	d.Click(field("keep-title") + "[value=theirs]")
	d.Click(saveButton)
	d.AwaitText("#toasts", "Saved “Their title”")
	if card := d.stored(id); card.Notes != "My notes" || card.Priority != "high" {
		d.t.Errorf("stored %+v", card)
	}
}

func distrustsAVersion(d desk) {
	id := d.show(object{"title": "Stale"})
	stale := d.elsewhere("workboard.cards.update", object{"id": id, "notes": "Their notes"})
	browser.Eval[chromedp.Void](d.Tab, fmt.Sprintf(`import("/static/card/editor.js").then(editor =>
		editor.openEditor({id: %q, title: "Stale", updatedAt: %d}))`, id, stale.UpdatedAt))
	d.Fill(field("notes"), "My notes")
	d.Click(saveButton)
	d.AwaitText("#conflict", "Their notes", "My notes")
}

func retriesASave(d desk) {
	id := d.show(object{"title": "Retried"})
	d.Click("#edit")
	d.Fill(field("notes"), " The server trims this\n")
	d.Fill(field("labels"), "a,b,a")
	d.Fill(field("boardId"), "Other")
	answer := d.Delay("remit.card.save")
	d.Click(saveButton)
	answer(false)
	d.AwaitText("dialog.editor footer", "not known what was done")
	d.Fill(field("notes"), "Second thoughts")
	arrive := d.strand("remit.card.save")
	d.Click(saveButton)
	d.Await("typeof window.arrive", "function")
	d.Fill(field("notes"), "Third thoughts")
	answer = d.Delay("remit.card.lookup")
	d.Click(saveButton)
	d.Await("typeof window.endDelay", "function")
	arrive() // between the read and the write
	answer(true)
	d.AwaitText("#toasts", "Saved “Retried”")
	if card := d.stored(id); card.Notes != "Third thoughts" || card.Board() != "other" || len(card.Labels) != 2 {
		d.t.Errorf("stored %+v", card)
	}
}

func retriesACreation(d desk) {
	d.Click("#new")
	d.Press("Made once ")
	answer := d.Delay("workboard.cards.create")
	d.Click(saveButton)
	answer(false)
	d.AwaitText("dialog.editor footer", "not known what was done")
	d.elsewhere("workboard.cards.update", object{"id": d.titled("Made once")[0].ID, "boardId": "moved"})
	d.Fill(field("notes"), "More")
	d.Click(saveButton)
	d.AwaitText("#toasts", "Created “Made once”")
	if cards := d.titled("Made once"); len(cards) != 1 || cards[0].Notes != "More" || cards[0].Board() != "moved" {
		d.t.Errorf("stored %+v", cards)
	}
}

func retriesAComment(d desk) {
	id := d.show(object{"title": "Talked about"})
	comment := func(body, toast string) {
		d.AwaitCount("#comments form[aria-busy]", 0)
		d.Fill("#comments textarea", body)
		d.Click("#comments button")
		d.AwaitText("#toasts", toast)
	}
	arrive := d.strand("workboard.cards.comment")
	comment("Late", "not known what was done")
	comment("Late", "The comment is added")
	arrive()
	answer := d.Delay("workboard.cards.comment")
	comment("Lost", "")
	answer(false)
	comment("Between", "The comment is added")
	comment("Lost", "The comment is added")
	d.AwaitCount("#comments form[aria-busy]", 0)
	d.AwaitCount("#comments .rows li", 3)
	if comments := d.stored(id).Metadata.Comments; len(comments) != 3 {
		d.t.Errorf("stored %+v", comments)
	}
}

func keepsTheDraftOfAHungSave(d desk) {
	const asksBeforeLeaving = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`
	id := d.show(object{"title": "Hung"})
	d.run(`const [realFetch, realTimeout] = [fetch, setTimeout];
		window.fetch = (path, init) =>
			init?.body?.includes("remit.card.save") ? new Promise(() => (window.fetch = realFetch)) : realFetch(path, init);
		window.setTimeout = (act, wait) => (wait === 30000 ? void (window.giveUp = act) : realTimeout(act, wait));
		window.realFetch = realFetch;`)
	d.Click("#edit")
	d.Fill(field("notes"), "Long work")
	d.Click(saveButton)
	d.Await("fetch === realFetch", "true")
	for _, back := range []string{"#toasts button", "#edit"} {
		d.Click("dialog.editor footer button")
		d.AwaitText("#toasts", "“Hung” is still being saved")
		d.Await(asksBeforeLeaving, "true")
		d.Click(back)
		d.Await(browser.Element(field("notes"))+"?.value", "Long work")
	}
	d.Click("dialog.editor footer button")
	d.run("giveUp()")
	d.AwaitText("dialog.editor footer", "did not answer in 30 seconds")
	d.Click(saveButton)
	d.AwaitText("#toasts", "Saved “Hung”")
	d.Await(asksBeforeLeaving, "false")
	if card := d.stored(id); card.Notes != "Long work" {
		d.t.Errorf("stored %+v", card)
	}
}

func endsAWait(d desk) {
	later := time.Now().Add(time.Hour).UnixMilli()
	parent := d.elsewhere("workboard.cards.create", object{"title": "First"}).ID
	for column, parents := range map[string][]string{"Ready": nil, "Todo": {parent}} {
		d.show(object{"title": "Waiting", "scheduledAt": later, "parents": parents})
		d.Click("#edit")
		d.run(`const time = ` + browser.Element(field("scheduledAt")) + `;
			time.value = "";
			time.dispatchEvent(new Event("input", {bubbles: true}));`)
		d.AwaitText("#schedule", "the card goes to Ready")
		d.Click(saveButton)
		d.AwaitText("#toasts", "It is in "+column)
	}
	for method, patch := range map[string]object{
		"workboard.cards.update": {"scheduledAt": nil}, // as OpenClaw has it
		"remit.card.save":        {"scheduledAt": nil, "status": "scheduled"},
	} {
		id := d.elsewhere("workboard.cards.create", object{"title": "Parked", "scheduledAt": later}).ID
		if card := d.elsewhere(method, object{"id": id, "patch": patch}); card.Status != "scheduled" {
			d.t.Errorf("%s of %v gives %s", method, patch, card.Status)
		}
	}
}

func keepsALabelWithAComma(d desk) {
	kept := []string{"plain", `"quoted"`, `5" disk`, "two\nlines", `a "b", c\`}
	id := d.show(object{"title": "Labelled", "labels": append(slices.Clone(kept), "red, green")})
	d.Click("#edit")
	d.Click(field("labels"))
	d.Press(kb.End + ",new")
	d.Click(`#labels [aria-label="Remove the label red, green"]`)
	d.Click(saveButton)
	d.AwaitText("#toasts", "Saved")
	if labels := d.stored(id).Labels; !slices.Equal(labels, append(kept, "new")) {
		d.t.Errorf("stored %q", labels)
	}
}

func actsOnceOnADoubleClick(d desk) {
	d.Click("#new")
	d.Press("Clicked twice")
	d.DoubleClick(saveButton)
	d.AwaitText("#toasts", "Created")
	cards := d.titled("Clicked twice")
	if len(cards) != 1 {
		d.t.Fatalf("stored %+v", cards)
	}
	// Whatever the editor has uncovered.
	for _, under := range []string{tile(cards[0].ID), tile(cards[0].ID) + " a", "#new", "nav a[href='/flows']"} {
		d.Click("#new")
		d.Click("dialog.editor footer button")
		d.SecondClick(under)
		d.Await(`location.pathname + location.search + document.querySelectorAll("dialog").length`, "/0")
	}
	d.DoubleClick("#new")
	d.AwaitCount("dialog.editor", 1)
	d.Fill(field("title"), "word")
	d.DoubleClick(field("title"))
	d.Await("String(getSelection())", "word")
	d.Press(kb.Backspace)
}

func cancelsAFlowOnce(d desk) {
	flow := payload[struct{ Flow struct{ FlowID string } }](d.site, "tasks.flow.create", object{
		"goal": "Cancelled once", "ownerKey": "agent:main:main", "controllerId": "c",
	}).Flow.FlowID
	row := `[data-flow="` + flow + `"] `
	d.Visit(d.origin + "/flows")
	d.Click(row + "summary")
	d.run("window.asked = 0; window.confirm = () => ++window.asked > 1")
	d.DoubleClick(row + ".danger") // and refused
	d.Await("window.asked", "1")
	answer := d.Delay("tasks.flow.cancel")
	d.Click(row + ".danger")
	d.Click(row + ".danger") // too slow for a double click, but before the answer
	answer(true)
	d.AwaitText("#toasts", "The flow is cancelled")
	d.Await("window.asked", "2")
}

func actsOnceOnAHeldKey(d desk) {
	const editorIsOpen, editorIsShut = `!!document.querySelector("dialog.editor")`, `!document.querySelector(".editor")`
	d.AwaitCount("#new", 1)
	d.Hold("n", editorIsOpen, "true")
	d.Press("Held")
	d.Click(field("notes"))
	d.Hold(kb.Enter, "true", "true")
	d.Await(browser.Element(field("notes"))+".value", "\n\n\n")
	d.Click(field("title"))
	d.Hold(kb.Enter, "true", editorIsShut, `document.activeElement.textContent === "Held"`)
	d.Await(`location.search + document.querySelectorAll("dialog").length`, "0")
	d.Press(kb.Enter)
	d.Click("#edit")
	d.Hold(kb.Escape, editorIsShut)
	d.AwaitCount("dialog.panel", 1)
	if cards := d.titled("Held"); len(cards) != 1 {
		d.t.Errorf("stored %+v", cards)
	}
}

func showsMoreTwice(d desk) {
	browser.Eval[chromedp.Void](d.Tab, `Promise.all([import("/static/screen.js"), import("/static/widgets.js")]).then(
		([screen, widgets]) => screen.show(() => widgets.firstOf("letters", "abcdefgh", 1)))`)
	d.Click("button.more")
	d.SecondClick("button.more")
	d.AwaitText("button.more", "4 left")
}

func offersOnlyACure(d desk) {
	own, gone := filepath.Join(d.state, "workspace"), filepath.Join(d.root, "gone")
	showWith := func(workspace object, authority string) (id string) {
		id = d.elsewhere("workboard.cards.create", object{"title": "Astray", "workspace": workspace}).ID
		damage.ExecSQL(d.t, filepath.Join(d.state, statedir.BoardDB), "UPDATE workboard_cards SET automation_json = "+
			"json_set(automation_json, '$.workspaceAccess', json('"+authority+"')) WHERE id = '"+id+"'")
		d.Visit(d.origin + "/?card=" + id)
		return id
	}
	for _, uncured := range []struct{ code, authority string }{
		{"sandbox.off", `{"unrestricted": true}`},
		{"authority.read_only", `{"unrestricted": false, "roots": ["` + own + `"], "writable": false}`},
		{"authority.no_overlap", `{"unrestricted": false, "roots": ["` + gone + `"], "writable": true}`},
	} {
		showWith(nil, uncured.authority)
		d.AwaitText("#verdict", uncured.code)
		d.AwaitCount("#cure", 0)
	}
	// The editor can still take the last card's right to write, and then says so.
	d.Click("#edit")
	d.Choose(field("kind"), "scratch")
	d.AwaitText("#stamp", "it becomes read-only")
	d.Click(saveButton)
	d.AwaitText("#toasts", "Its authority is now read only in "+gone)

	id := showWith(object{"kind": "dir", "path": own}, "null")
	d.AwaitText("#cure", "read and write in "+own, "cures authority.unknown", "still denied for sandbox.off")
	d.AnswerQuestions(true)
	d.Click("#save-workspace")
	d.AwaitText("#toasts", "Its authority is now read and write in "+own)
	d.AwaitCount("#cure", 0)
	if got := d.stored(id).Metadata.Automation.WorkspaceAccess; !got.Writable || !slices.Equal(got.Roots, []string{own}) {
		d.t.Errorf("stored %+v", got)
	}
}

func letsAnApprovalRunOut(d desk) {
	id := d.elsewhere("workboard.cards.create", object{"title": "Approved"}).ID
	must(d.t, d.command("approve", id, "--for", "1h", "--reason", "Needed", "--yes").Run())
	d.Visit(d.origin + "/?card=" + id)
	d.AwaitText("#approval .badge.good", "Valid")
	d.run(`const now = Date.now; Date.now = () => now() + 2 * 36e5;`)
	d.Click("#edit") // which draws the page, and keeps it from reading
	d.AwaitText("#approval .badge.bad", "Expired")
	d.AwaitText("#approval", "Ran out")
}
