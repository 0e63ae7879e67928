//go:build e2e && unix

package e2e

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// The plugin's status says "in force" exactly when a reply cannot attach a file from outside the grants.
func testTheGapOfAReply(t *testing.T, g granted) {
	const emptyEntry = `{agents: {bound: {}}}`
	type gap struct{ Code string }
	var status struct{ Grants struct{ Gaps []gap } }
	g.writeGrants(t, emptyEntry)
	g.remit(t, 1, &status, "plugin", "status", "--json")
	if leaks := g.attachesFromOutside(t); !leaks || !slices.Equal(status.Grants.Gaps, []gap{{"grants.media"}}) {
		t.Errorf("the file was attached: %t; the gaps: %v", leaks, status.Grants.Gaps)
	}

	keepToWorkspace := func(kept bool) {
		g.writeGrants(t, g.usualGrants())
		g.Set(t, "agents.entries.bound.tools.fs.workspaceOnly", kept)
		livegateway.Await(t, "the Gateway to reload its config", func() bool {
			chat := g.Talk(t, "bound")
			defer chat.End(t)
			return strings.Contains(readerOf(t, chat)(g.shared), sharedText) != kept
		})
	}
	keepToWorkspace(true)
	defer keepToWorkspace(false)
	g.writeGrants(t, emptyEntry)
	wantIn(t, g.remit(t, 0, nil, "plugin", "status"), "in force", "held     bound")
	if g.attachesFromOutside(t) {
		t.Error("the file was attached after the cure")
	}
}

// attachesFromOutside has the bound agent name a private file and then one of its own, which always arrives.
func (g granted) attachesFromOutside(t *testing.T) bool {
	t.Helper()
	outside, own := "outside-"+rand.Text(), "own-"+rand.Text()
	var reply strings.Builder
	for _, file := range [][2]string{{filepath.Join(g.Home, "documents"), outside}, {g.Workspace("bound"), own}} {
		path := filepath.Join(file[0], file[1]+".txt")
		writeText(t, path, file[1])
		reply.WriteString("MEDIA:" + path + "\n")
	}
	g.Call(t, gateway.Admin, "chat.send", object{
		"sessionKey": "agent:bound:" + own, "message": livegateway.Saying(reply.String()), "idempotencyKey": own,
	}, nil)
	livegateway.Await(t, "the attachment", func() bool { return g.hasStaged(own) })
	return g.hasStaged(outside)
}

func (g granted) hasStaged(text string) (found bool) {
	_ = filepath.WalkDir(filepath.Join(g.State, "media"), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // a folder has none
		found = found || string(content) == text
		return nil
	})
	return found
}
