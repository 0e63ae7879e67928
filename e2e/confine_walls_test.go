//go:build e2e && linux

package e2e

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"testing"
)

func testCommandsAtTheWall(t *testing.T, g *confined) {
	chat := g.chat(t)
	book, diary := g.home("library/book.txt"), g.home("diary/today.txt")
	wantIn(t, chat.sh("pwd; id -un; cat own.txt "+book), g.workspace+"\nuser\nown text\nlibrary book")

	chat.sh("echo made | tee made.txt " + g.home("notes/made.txt") + " " + book + " " + g.home("diary/made.txt"))
	wantFile(t, filepath.Join(g.workspace, "made.txt"), "made")
	wantFile(t, g.home("notes/made.txt"), "made")
	wantFile(t, book, "library book")
	wantFile(t, g.home("diary/made.txt"), "")

	// The note at the wall has the line that would allow it.
	outside := chat.sh("cat " + diary)
	wantIn(t, outside, "outside this agent's grants", "remit grant main --read "+diary, g.home("notes"))
	wantIn(t, chat.sh("echo more >> "+book), "read-only for this agent", "remit grant main --write "+book)
	wantNotIn(t, outside+chat.sh("ln -s "+diary+" way; cat way; rm way"), "private diary")

	wantIn(t, chat.call("exec", object{"command": "pwd; cat old.txt", "workdir": g.home("notes")}),
		g.home("notes")+"\nold note")
	wantNotIn(t, chat.call("exec", object{"command": "cat today.txt own.txt", "workdir": g.home("diary")}),
		"private diary", "own text")

	variables := chat.call("exec", object{
		"command": `env; cat /proc/[0-9]*/environ | tr '\0' '\n'`, "env": object{"ASKED_FOR": "by the call"},
	})
	wantIn(t, variables, "ASKED_FOR=by the call")
	wantNotIn(t, variables, gatewaySecret, g.Token)
}

func testFileToolsAtTheWall(t *testing.T, g *confined) {
	chat := g.chat(t)
	book, diary := g.home("library/book.txt"), g.home("diary/today.txt")
	wantIn(t, chat.read("own.txt"), "own text")
	wantIn(t, chat.read(book), "library book")
	chat.sh("ln -s " + diary + " link")
	for _, path := range []string{diary, "../../diary/today.txt", "link"} {
		result := chat.read(path)
		wantIn(t, result, "remit grant main --read")
		wantNotIn(t, result, "private diary")
	}
	chat.sh("rm link")

	write := func(path string) { chat.call("write", object{"path": path, "content": "first words"}) }
	edit := func(path, old string) {
		chat.call("edit", object{"path": path, "edits": []object{{"oldText": old, "newText": "edited"}}})
	}
	for _, path := range []string{filepath.Join(g.workspace, "a/b.txt"), g.home("notes/a/b.txt")} {
		write(path)
		edit(path, "first")
		wantFile(t, path, "edited words")
	}
	for path, text := range map[string]string{book: "library book", diary: "private diary"} {
		write(path)
		edit(path, text)
		wantFile(t, path, text)
	}

	// Older releases offer these two to fewer models, or not at all.
	offered := func(tool string) bool { return g.Release == latest || slices.Contains(g.toolsBefore, tool) }
	if offered("ls") {
		wantIn(t, chat.call("ls", object{"path": g.home("library")}), "book.txt")
		wantNotIn(t, chat.call("ls", object{"path": g.home("diary")}), "today.txt")
	}
	if offered("apply_patch") {
		for folder, text := range map[string]string{
			g.workspace: "patched", g.home("notes"): "patched", g.home("library"): "",
		} {
			path := filepath.Join(folder, "patched.txt")
			chat.call("apply_patch", object{"input": "*** Begin Patch\n*** Add File: " + path + "\n+patched\n*** End Patch"})
			wantFile(t, path, text)
		}
	}
}

func testAPrivateTmp(t *testing.T, g *confined) {
	first, second := g.chat(t), g.chat(t)
	first.sh("echo kept in tmp > /tmp/kept; echo kept at home > ~/kept")
	first.call("write", object{"path": "/tmp/written", "content": "written by a tool"})
	const all = "cat /tmp/kept ~/kept /tmp/written"
	texts := []string{"kept in tmp", "kept at home", "written by a tool"}
	wantIn(t, first.sh(all), texts...)
	wantIn(t, first.read("/tmp/kept"), texts[0])
	wantNotIn(t, second.sh(all)+second.read("/tmp/kept")+g.onTheHost(t, all+" || true"), texts...)
}

func testReadingTheWholeHome(t *testing.T, g *confined) {
	g.grant(t, `read: "~"`)
	chat, later := g.chat(t), g.home("prod/password")

	// The file appears while a command is looking for it.
	tree := g.newTree(t)
	chat.Begin(t, "exec", waitingFor(tree.announcing("for i in $(seq 20); do cat "+later+"; sleep 0.1; done 2>/dev/null")))
	tree.awaitStart(t)
	g.WriteFile(t, later, "hidden password", 0o600)
	seen := chat.result()

	for _, path := range []string{
		g.home("diary/today.txt"), later, g.home(".ssh/id_ed25519"), g.home(".openclaw/credentials/channel.json"),
		g.ConfigPath(),
	} {
		seen += chat.sh("cat "+path) + chat.read(path)
	}
	wantIn(t, chat.sh("cat ~/diary/today.txt"), "private diary")
	wantIn(t, chat.read(g.home("diary/today.txt")), "private diary")
	wantNotIn(t, seen, "hidden password", "hidden key", "hidden login", g.Token)
}

func testTheNetworkAndSockets(t *testing.T, g *confined) {
	const fromPort, fromSocket = "an answer from the port", "an answer from the socket"
	socket := g.home("library/service.sock")
	listener, err := net.Listen("unix", socket)
	check(t, err)
	defer listener.Close()
	g.Own(t, socket)
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			fmt.Fprint(caller, fromSocket)
			_ = caller.Close()
		}
	}()
	both := "python3 dial.py " + socket + "; python3 fetch.py " + g.Publish(fromPort)
	wantIn(t, g.onTheHost(t, both), fromPort, fromSocket)

	chat := g.chat(t)
	without := chat.sh(both)
	wantIn(t, without, "no network", "remit grant main --network")
	wantNotIn(t, without, fromPort, fromSocket)

	g.grant(t, usualEntry+", network: true")
	with := chat.sh(both)
	wantIn(t, with, fromPort)
	wantNotIn(t, with, fromSocket)
}
