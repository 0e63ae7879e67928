//go:build slow && unix

package web_test

import (
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/browser"
)

const (
	shownRuns = `[...document.querySelectorAll("[data-run]")].map(run => run.dataset.run).join(" ")`
	diffLines = `[...document.querySelectorAll(".lines tbody tr")].map(
		row => [...row.cells].map(cell => cell.textContent).join("|")).join("\n")`
)

func runOf(file record.RunFile) string { return `[data-run="` + file.Run.ID + `"] ` }

func TestRunsInABrowser(t *testing.T) {
	inABrowser(t, map[string]scenario{
		"filters": filtersRuns, "a card's runs": tellsWhatARunDid, "a diff": showsADiff, "a secret": keepsASecret,
		"a large diff": boundsADiff, "new runs": followsRuns, "an unfinished run": followsAnUnfinishedRun,
	})
}

func filtersRuns(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	tab := chromium.Open(t, s.at("/"))
	tab.Click(`nav a[href="/runs"]`)
	tab.AwaitText(".empty", "No runs are recorded", "remit plugin install")
	longAgo := time.Now().AddDate(0, 0, -3)
	job := s.record(
		record.Run{Agent: "ops", Trigger: "cron", Job: "nightly", StartedAt: longAgo, EndedAt: longAgo},
		files{"report.md": "one\n", "log.txt": "done\n"},
	)
	chat := s.record(record.Run{Agent: "web"}, files{"index.html": "two\n"})
	tab.Await(shownRuns, chat.Run.ID+" "+job.Run.ID)
	tab.AwaitText(runOf(job), "A scheduled job, nightly", "agent:ops:main", "The kernel", "remit runs undo "+job.Run.ID)

	tab.Choose("select[name=since]", "24h")
	tab.Await(shownRuns, chat.Run.ID)
	tab.Fill("[name=agent]", "ops")
	tab.Press(kb.Enter)
	tab.Await("location.search", "?agent=ops&since=24h")
	tab.AwaitText(".empty", "No run matches")
	tab.Click(".empty a")
	tab.Click(runOf(job) + `.changes a[href$="report.md"]`)
	tab.Await(shownRuns, job.Run.ID)
	tab.Await("location.search", "?path="+url.QueryEscape(s.inWorkspace("report.md")))
	tab.Click(".show-diff")
	tab.Await(diffLines, "@@ -0,0 +1,1 @@\n|1|+|one")

	for query, want := range map[string]string{
		"run=" + chat.Run.ID: "index.html", "run=gone": "No run has the id", "since=soon": "Change the filters",
	} {
		tab.Visit(s.origin + "/runs?" + query)
		tab.AwaitText(".page", want)
		tab.AwaitCount(runOf(job), 0)
	}
}

func tellsWhatARunDid(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	card := s.elsewhere("workboard.cards.create", object{"title": "Tidy up"})
	chat := s.record(record.Run{}, files{"a.txt": "a\n"})
	revoked := record.Run{CardID: card.ID, Title: card.Title, Revoked: "the card was moved", Mode: record.ModeEnforce}
	stopped := s.record(revoked, nil)
	revoked.Mode = record.ModeObserve
	observed := s.record(revoked, files{"b.txt": "b\n"})
	run := &observed.Run
	run.Allow, run.Uncertain = false, []string{"a command could write beyond"}
	run.Changed[0].Also = []string{chat.Run.RunID, "session agent:free:main"}
	run.Changed[0].CannotUndo = "it was too large"
	run.Commits = []record.Commit{{Repository: ".", ID: strings.Repeat("c0", 20), Branch: "tidy"}}
	run.Branches = []record.Branch{{Repository: ".", Kind: record.KindTag, Name: "v1", Change: "added"}}
	must(t, record.SaveRun(s.installation(), observed))
	undo := s.record(record.Run{Trigger: record.TriggerUndo, Undoes: chat.Run.ID}, nil, func() {
		must(t, os.Remove(s.inWorkspace("a.txt")))
	})

	tab := chromium.Open(t, s.at("/?card="+card.ID))
	tab.Await(shownRuns, run.ID+" "+stopped.Run.ID)
	tab.AwaitText(runOf(stopped), "Stopped", "remit stopped this run: the card was moved")
	tab.AwaitText(runOf(observed), "Would deny", "the run went on", "during a command", "a command could write beyond",
		"Cannot be undone: it was too large", "c0c0c0c0c0c0 on tidy", "Tag v1")
	tab.Await(`/stopped|denied/i.test(`+browser.Element(runOf(observed))+".textContent)", "false")
	tab.AwaitText(".also", "run "+chat.Run.ID+" (agent:main:main), session agent:free:main")
	tab.AwaitCount(".also a", 1)
	tab.Click(".also a")
	tab.Await(shownRuns, chat.Run.ID)
	tab.AwaitText(runOf(chat), "It has been undone by run "+undo.Run.ID)
}

func showsADiff(t *testing.T, chromium browser.Browser) {
	const markup = "<img src=x onerror=window.ran=1>"
	s := emptySite(t)
	s.write(files{"a.txt": "same\nold\n", "run.sh": "true\n", "video": strings.Repeat("v", checkpoint.MaxFileBytes+1)})
	s.record(record.Run{}, files{
		"a.txt": "same\n\t" + markup + "\u202e\x1b\r\nlast", "image.png": "\x00\x01", markup + "\n\u202e": "", "video": "",
	}, func() {
		must(t, os.Chmod(s.inWorkspace("run.sh"), 0o755))
		must(t, os.Symlink("a.txt", s.inWorkspace("shortcut")))
	})
	tab := chromium.Open(t, s.at("/runs"))
	tab.Resize(360, 740)
	tab.AwaitText(".changes", markup+`\n U+202E`)
	tab.AwaitCount(".diff", 0)
	tab.Click(".show-diff")
	tab.Await(diffLines, strings.Join([]string{
		"@@ -1,2 +1,3 @@", "1|1| |same", "2||-|old", "|2|+|\t" + markup + `U+202E U+001B \r`, "|3|+|lastNo line end",
		"@@ -0,0 +1,1 @@", "|1|+|a.txt",
	}, "\n"))
	tab.AwaitText(".diff", markup+`\n U+202E`, "Binary", "mode 0644 to 0755", "Link", "Not kept")
	tab.AwaitCount("main img", 0)
	tab.Await(`[...document.querySelectorAll("html, .page, .file")].some(e => e.scrollWidth > e.clientWidth)`, "false")
	tab.Press(kb.Enter)
	tab.AwaitCount(".diff", 0)
}

func keepsASecret(t *testing.T, chromium browser.Browser) {
	inThePage := `document.documentElement.outerHTML.includes("` + secretValue + `")`
	s := emptySite(t)
	s.record(record.Run{}, files{".env": "KEY=" + secretValue + "\n"})
	tab := chromium.Open(t, s.at("/runs"))
	tab.Click(".show-diff")
	tab.AwaitText(".file", "Looks secret", "serve --as operator.write")
	tab.AwaitCount(".file button", 0)

	tab.Visit(s.serve("serve", "--as", api.Write).at("/runs"))
	tab.Click(".show-diff")
	tab.AwaitText(".file", "Looks secret")
	tab.Await(inThePage, "false")
	tab.Click(".file button")
	for _, want := range []string{"true", "false"} {
		tab.Await(inThePage, want)
		tab.Press(kb.Enter)
	}
	tab.Await(inThePage, "true")
	tab.Click(`nav a[href="/held"]`)
	tab.Click(`nav a[href="/runs"]`)
	tab.AwaitCount(".show-diff", 1)
	tab.Await(inThePage, "false")
}

func boundsADiff(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	written := files{"a-huge": strings.Repeat("long", 50_000) + strings.Repeat("\nshort", 200_000)}
	for i := range 1000 {
		written[fmt.Sprint("file-", i)] = "one line\n"
	}
	s.record(record.Run{}, written)
	tab := chromium.Open(t, s.at("/runs"))
	tab.AwaitText(".recorded h4", "1,001 changes")
	tab.Click(".show-diff")
	tab.AwaitText(".file", "a-huge", "Not read")
	tab.Click(".file button")
	tab.AwaitCount(".file:first-of-type tbody tr", 200)
	tab.Await(browser.Element(".diff")+".textContent.length < 50000", "true")
	tab.AwaitCount(".file", 25)
	tab.Click(".diff > .more")
	tab.AwaitCount(".file", 50)
}

func followsRuns(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	first := s.record(record.Run{}, files{"a.txt": strings.Repeat("line\n", 150)})
	tab := chromium.Open(t, s.at("/runs"))
	tab.Click(".show-diff")
	tab.AwaitCount(".lines .added", 150)
	place := "Math.round(" + browser.Element(".lines") + ".getBoundingClientRect().top)"
	browser.Eval[chromedp.Void](tab, browser.Element(".page")+".scrollBy(0, 600)")
	top, before, start := browser.Eval[int](tab, place), browser.Eval[int](tab, calls), time.Now()

	// These are more than one listing has, and each is a change for the page to hear of.
	newer := first
	for i := range 55 {
		newer.Run.RunID, newer.Run.StartedAt = fmt.Sprint("newer-", i), time.Now()
		record.PlaceLast(s.installation(), &newer)
		must(t, record.SaveRun(s.installation(), newer))
		if i < 6 {
			time.Sleep(500 * time.Millisecond)
		}
	}
	tab.AwaitText("[data-run]", "newer-54")
	reads, seconds := browser.Eval[int](tab, calls)-before, time.Since(start).Seconds()
	if float64(reads) > seconds+1 {
		t.Errorf("the runs were read %d times in %.1f s", reads, seconds)
	}
	tab.AwaitCount(runOf(first)+".lines .added", 150)
	tab.Await(fmt.Sprint("Math.abs(", place, " - (", top, ")) <= 2"), "true")
	tab.Await(`document.activeElement.closest("[data-run]")?.dataset.run`, first.Run.ID)
}

func followsAnUnfinishedRun(t *testing.T, chromium browser.Browser) {
	s := emptySite(t)
	file := s.record(record.Run{}, files{"a.txt": "a\n"})
	file.Run.EndedAt = time.Time{}
	must(t, record.SaveRun(s.installation(), file))
	next := s.serve("serve").events()
	tab := chromium.Open(t, s.at("/runs"))
	tab.AwaitText(runOf(file), "Running", "1 change")

	store, err := checkpoint.Open(t.Context(), s.installation())
	must(t, err)
	defer store.Close()
	s.write(files{"b.txt": "b\n"})
	path := s.inWorkspace("b.txt")
	edit := checkpoint.Edit{
		Delta: checkpoint.Delta{Path: path, After: store.Capture(t.Context(), path)}, By: checkpoint.ByTool,
	}
	must(t, store.Record(t.Context(), checkpoint.Entry{Edits: map[string][]checkpoint.Edit{file.Name(): {edit}}}))
	tab.AwaitText(runOf(file), "2 changes", "by a file tool")
	if before, after := next(), s.events()(); after != before {
		t.Errorf("a call of a run made every page read again: from %+v to %+v", before, after)
	}
}
