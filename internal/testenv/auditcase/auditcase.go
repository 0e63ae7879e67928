// Package auditcase asks the audit about drawn installations, for the tests that hold its formats to one another.
package auditcase

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/internal/testenv/installgen"
)

// Installation is a config with its cards.
type Installation struct {
	installgen.Installation
	// Paths are worth asking about: each is, holds or lies in some that holders have.
	Paths []string
	t     *testing.T
}

// Random draws the installation of a seed. Every second one has too many cards to list a route of each, and every
// second pair has grants.
func Random(t *testing.T, seed int) Installation {
	t.Helper()
	draw := rapid.Custom(func(rt *rapid.T) installgen.Installation {
		in := installgen.Draw(t, rt)
		if seed%4 >= 2 {
			in.DrawGrants(t, rt)
		}
		return in
	})
	in := Installation{Installation: draw.Example(seed), t: t}
	for _, folder := range []string{"ws", "ws/a", "ws/a/sub", "ws/ab", "data", "data/sub"} {
		in.Paths = append(in.Paths, in.Root+"/"+folder)
	}
	if seed%2 == 1 {
		crowd := make([]gatecase.Card, graph.ListedInFull+1)
		for i := range crowd {
			crowd[i] = gatecase.Card{ID: fmt.Sprint("like-", i), AgentID: in.Agents[0].ID}
		}
		in.Store(t, crowd...)
	}
	return in
}

// Review audits the whole installation, or one path.
func (in Installation) Review(path string) audit.Result {
	in.t.Helper()
	where := statedir.Location{Environ: in.Environ, WorkDir: in.Root}
	result, err := audit.Run(in.t.Context(), audit.Options{Location: where, Path: path})
	if err != nil {
		in.t.Fatal(err)
	}
	return result
}

// Holders says of each holder, as kind:id, whether it can write.
type Holders map[string]bool

// Holders gives the answer of remit audit --path.
func (in Installation) Holders(path string) Holders {
	in.t.Helper()
	return HoldersIn(in.Review(path).Access, path)
}

// HoldersIn gives those whom a map names for a path, a folder above it or something inside it.
func HoldersIn(access []audit.Access, path string) Holders {
	holders := Holders{}
	for _, a := range access {
		if a.Touches(path) {
			holders[a.Holder.Key()] = holders[a.Holder.Key()] || a.Writable
		}
	}
	return holders
}
