//go:build e2e && unix

package e2e

import (
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// A Gateway is slow to start, and slower still to make its first run, so these tests share them.

func TestWorkersOnTheRealGateway(t *testing.T) {
	t.Parallel()
	g := livegateway.New(t, livegateway.Options{})
	g.AddAgent(t, "loose")
	g.Set(t, "agents.entries.loose.sandbox.mode", "off")
	g.AddAgent(t, "second")
	addCoder(t, g)
	g.Start(t)
	t.Run("dispatch", func(t *testing.T) { testDispatch(t, g) })
	deleteCards(t, g)
	t.Run("code mode", func(t *testing.T) { testCodeMode(t, enforced{g}) })
	deleteCards(t, g)
	t.Run("page", func(t *testing.T) { testPage(t, g) }) // last, because it kills the Gateway
}

func TestCallsToTheRealGateway(t *testing.T) {
	t.Parallel()
	g := livegateway.New(t, livegateway.Options{})
	g.AddAgent(t, "lead")
	g.Set(t, "agents.entries.lead.sandbox.mode", "off")
	g.Start(t)
	t.Run("kept", func(t *testing.T) { testKept(t, g) })
	t.Run("parity", func(t *testing.T) { testParity(t, g) })
	deleteCards(t, g)
	t.Run("client", func(t *testing.T) { testClient(t, g) })
	deleteCards(t, g)
	beforeTheStop := g.Dial(t, gateway.Read)
	t.Run("flows", func(t *testing.T) { testFlows(t, liveFlows{g}) })
	t.Run("restarts", func(t *testing.T) { testClientAcrossRestarts(t, g, beforeTheStop) })
}

func deleteCards(t *testing.T, g *livegateway.Gateway) {
	t.Helper()
	var list struct{ Cards []struct{ ID string } }
	g.Call(t, gateway.Read, "workboard.cards.list", nil, &list)
	for _, card := range list.Cards {
		g.Call(t, gateway.Write, "workboard.cards.delete", livegateway.Object{"id": card.ID}, nil)
	}
}
