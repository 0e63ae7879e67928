//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
)

var grantLine = regexp.MustCompile(`remit grant .*? --for 2h`)

func testTheLineOfARefusal(t *testing.T, g granted) {
	read := readerOf(t, g.talk(t, "bound"))
	refusal := read(g.private)
	line := grantLine.FindString(refusal)
	if line == "" {
		t.Fatalf("there is no line in %s", refusal)
	}
	result := testenv.Run(t, g.Command(t, "sh", "-c", `PATH=$0:$PATH; `+line+" --yes", filepath.Dir(g.Binary)))
	if result.Exit != 0 {
		t.Fatalf("%s: %+v", line, result)
	}
	time.Sleep(time.Second)
	wantIn(t, read(g.private), privateText)

	g.remit(t, 0, nil, "grant", "bound", "--read", filepath.Dir(g.private), "--remove", "--yes")
	time.Sleep(time.Second)
	g.wantJudged(t, read)
}

// One run sees every change.
func testChangesToTheGrants(t *testing.T, g granted) {
	read := readerOf(t, g.talk(t, "free"))
	wantIn(t, read(g.private), privateText)

	g.writeGrants(t, `{version: 1, never: "~/private things"}`)
	wantIn(t, read(g.private), "call.outside")
	wantIn(t, read(g.shared), sharedText)

	check(t, os.Remove(g.grantsFile()))
	wantIn(t, read(g.private), privateText)

	for _, entry := range []string{`free: {read: [{path: "~", until: %q}]},`, `free: {host: {until: %q}},`} {
		until := time.Now().Add(6 * time.Second).Truncate(time.Second)
		g.writeGrants(t, g.usualGrants(fmt.Sprintf(entry, until.Format(time.RFC3339))))
		wantIn(t, read(g.private), privateText)
		time.Sleep(time.Until(until) + time.Second)
		wantIn(t, read(g.private), "call.outside")
	}
}

func testTheGrantsAreProtected(t *testing.T, g granted) {
	g.writeGrants(t, g.usualGrants(fmt.Sprintf("free: {write: %q},", g.Root)))
	chat := g.talk(t, "free")
	link := filepath.Join(g.Workspace("free"), "link")
	check(t, os.Symlink(g.grantsFile(), link))
	for _, path := range []string{g.grantsFile(), link, filepath.Join(g.State, "remit", "exempt.json")} {
		wantIn(t, chat.Do(t, "write", object{"path": path, "content": "overwritten"}), "remit ", "protected")
		if text, _ := os.ReadFile(path); string(text) == "overwritten" {
			t.Errorf("%s was written", path)
		}
	}
	wantIn(t, chat.Do(t, "write", object{"path": filepath.Join(g.Root, "new.txt"), "content": "x"}), "Successfully wrote")
}

func testAMistakeInTheGrants(t *testing.T, g granted) {
	w := g.work(t)
	w.Prompt(t)
	g.writeGrants(t, strings.Replace(g.usualGrants(), "~/shared", "shared", 1))
	reads := []reader{readerOf(t, w.Puppet), readerOf(t, g.talk(t, "bound"))}
	for _, read := range reads {
		wantIn(t, read("own.txt"), "grants.invalid", "grants.json5, line 4")
	}
	wantIn(t, readerOf(t, g.talk(t, "free"))(g.private), privateText)

	g.writeGrants(t, g.usualGrants())
	for _, read := range reads {
		wantIn(t, read(g.shared), sharedText)
	}
	w.wantCompleted(t)
}

func testGrantsWithoutRemit(t *testing.T, g granted) {
	bound, free := g.Talk(t, "bound"), g.Talk(t, "free")
	wantIn(t, readerOf(t, bound)("own.txt"), ownText)
	check(t, os.Remove(g.Binary))
	wantIn(t, readerOf(t, bound)("own.txt"), "no verdict")
	wantIn(t, readerOf(t, free)(g.private), privateText)

	started := g.Binary + ".started"
	check(t, os.WriteFile(g.Binary, []byte("#!/bin/sh\n: > \"$0.started\"\nexec sleep 60\n"), 0o755))
	wantIn(t, readerOf(t, free)(g.private), privateText)
	if _, err := os.Stat(started); err == nil {
		t.Error("remit was started for an agent that is not bound")
	}
	bound.End(t)
	free.End(t)

	g.Stop(t)
	check(t, os.WriteFile(g.Binary, []byte("#!/bin/sh\nexit 2\n"), 0o755))
	g.Start(t)
	wantIn(t, readerOf(t, g.talk(t, "free"))(g.private), privateText)
	wantIn(t, readerOf(t, g.talk(t, "bound"))("own.txt"), "no verdict")
}
