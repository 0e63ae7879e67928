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
	type gap struct{ Code string }
	var status struct{ Grants struct{ Gaps []gap } }
	g.writeGrants(t, `{agents: {bound: {}}}`)
	g.remit(t, 1, &status, "plugin", "status", "--json")
	if leaks := g.attachesFromOutside(t, "bound"); !leaks || !slices.Equal(status.Grants.Gaps, []gap{{"grants.media"}}) {
		t.Errorf("the file was attached: %t; the gaps: %v", leaks, status.Grants.Gaps)
	}

	g.writeGrants(t, `{agents: {kept: {}}}`)
	wantIn(t, g.remit(t, 0, nil, "plugin", "status"), "in force", "held     kept")
	if g.attachesFromOutside(t, "kept") {
		t.Error("the file was attached under tools.fs.workspaceOnly")
	}
}

// attachesFromOutside has an agent name a private file and then one of its own, which always arrives.
func (g granted) attachesFromOutside(t *testing.T, agent string) bool {
	t.Helper()
	outside, own := "outside-"+rand.Text(), "own-"+rand.Text()
	var reply strings.Builder
	for _, file := range [][2]string{{filepath.Join(g.Home, "documents"), outside}, {g.Workspace(agent), own}} {
		path := filepath.Join(file[0], file[1]+".txt")
		writeText(t, path, file[1])
		reply.WriteString("MEDIA:" + path + "\n")
	}
	g.Call(t, gateway.Admin, "chat.send", object{
		"sessionKey": "agent:" + agent + ":" + own, "message": livegateway.Saying(reply.String()), "idempotencyKey": own,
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
