//go:build e2e && unix

package bench

import (
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/browser"
)

// untilUsable is the milliseconds from the start of the navigation until a frame with the cards has been drawn.
const untilUsable = `new Promise(done => {
	const look = () => document.querySelector(".tile")
		? setTimeout(() => done(performance.now()))
		: requestAnimationFrame(look);
	requestAnimationFrame(look);
})`

// loadTime is the median over loads of the whole page. The server lets the browser cache nothing.
func loadTime(b *testing.B, chromium browser.Browser, serve *exec.Cmd, tally string) time.Duration {
	serve.Env = append(serve.Env, "OPENCLAW_GATEWAY_PORT="+strconv.Itoa(testenv.FreePort(b)))
	address, stop := testenv.Serve(b, serve)
	defer stop()
	tab := chromium.Open(b, address)
	var times []time.Duration
	for range 11 {
		tab.AwaitText("#tally", " ")
		tab.Visit(address + "&archived=1")
		times = append(times, time.Duration(browser.Eval[float64](tab, untilUsable)*float64(time.Millisecond)))
	}
	tab.AwaitText("#tally", tally)
	tab.AwaitCount(".verdict.unknown", 0)
	tab.Visit("about:blank")
	return middle(times)
}

func BenchmarkPage(b *testing.B) {
	chromium := browser.Launch(b)
	confined := func(cards int, tally string) time.Duration {
		return loadTime(b, chromium, remit(b, confinedBoard(b, cards), "serve", "--as", "operator.write")(), tally)
	}
	migrated := func(cards int, tally string) time.Duration {
		board := newMigratedBoard(b, cards)
		serve := board.remit(b)()
		serve.Args = []string{serve.Path, "serve", "--as", "operator.write", "--state-dir", board.state}
		return loadTime(b, chromium, serve, tally)
	}
	ratio("the page with 2,000 confined cards / with 20", confined(2000, "2,000 cards: 2,000 allowed"),
		confined(20, "20 cards: 20 allowed"), "at most", 10)
	ratio("the page with 2,000 cards with history / with 20", migrated(2000, "2,000 cards"), migrated(20, "20 cards"),
		"at most", 10)
}
