package livegateway

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
)

// Card is the part of a Workboard card that tests look at.
type Card struct {
	ID, Status, SessionKey, RunID string
	Metadata                      struct {
		Claim    *struct{ OwnerID string }
		Comments []struct{ Body string }
	}
}

// Dispatched is the outcome of a dispatch.
type Dispatched struct {
	Started       []struct{ CardID, SessionKey, RunID string }
	StartFailures []struct{ CardID, Error string }
}

// Endpoint is where the test's own process reaches the Gateway.
func (g *Gateway) Endpoint() gateway.Endpoint {
	return gateway.Endpoint{Port: g.Port, Token: gateway.Secret(g.Token)}
}

// Dial connects with these scopes until the end of the test.
func (g *Gateway) Dial(t testing.TB, scopes ...string) *gateway.Client {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	client, err := gateway.Dial(ctx, g.Endpoint(), scopes...)
	must(t, err)
	t.Cleanup(func() { must(t, client.Close()) })
	return client
}

// Call makes a call that has to succeed, on a new connection with this one scope.
func (g *Gateway) Call(t testing.TB, scope, method string, params, result any) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	must(t, g.Dial(t, scope).Call(ctx, method, params, result))
}

// CreateCard makes a ready card for an agent and returns its id. With [gateway.Write] the card is
// restricted. The fields are more parameters of workboard.cards.create, and may be nil.
func (g *Gateway) CreateCard(t testing.TB, scope, agent string, fields Object) string {
	t.Helper()
	params := Object{"title": "A card for " + agent, "status": "ready", "agentId": agent}
	maps.Copy(params, fields)
	var result struct{ Card Card }
	g.Call(t, scope, "workboard.cards.create", params, &result)
	return result.Card.ID
}

// Card reads a card.
func (g *Gateway) Card(t testing.TB, id string) Card {
	t.Helper()
	return readCard(t, g.Dial(t, gateway.Read), id)
}

// AwaitCard waits until a card is done, blocked or in review, and returns it.
func (g *Gateway) AwaitCard(t testing.TB, id string) (card Card) {
	t.Helper()
	client := g.Dial(t, gateway.Read)
	Await(t, "the end of card "+id, func() bool {
		card = readCard(t, client, id)
		return card.Status == "done" || card.Status == "blocked" || card.Status == "review"
	})
	return card
}

func readCard(t testing.TB, client *gateway.Client, id string) Card {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var result struct{ Card Card }
	must(t, client.Call(ctx, "workboard.cards.runs", Object{"id": id}, &result))
	return result.Card
}

// Dispatch lets the Gateway start the ready cards, as the dashboard and the CLI do.
func (g *Gateway) Dispatch(t testing.TB, scope string) (outcome Dispatched) {
	t.Helper()
	g.Call(t, scope, "workboard.cards.dispatch", nil, &outcome)
	return outcome
}

// Chat sends a message, such as "/workboard dispatch", to an agent's main session. It returns the
// id of the run, which has only begun.
func (g *Gateway) Chat(t testing.TB, scope, agent, message string) string {
	t.Helper()
	runID := rand.Text()
	g.Call(t, scope, "chat.send",
		Object{"sessionKey": "agent:" + agent + ":main", "message": message, "idempotencyKey": runID}, nil)
	return runID
}

// Invoke calls a tool through /tools/invoke, in an agent's main session, and gives the body of the response.
func (g *Gateway) Invoke(t testing.TB, agent, tool string, arguments Object) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	url := fmt.Sprintf("http://127.0.0.1:%d/tools/invoke", g.Port)
	body := encode(Object{"agentId": agent, "tool": tool, "args": arguments})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+g.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return string(text)
}

// AwaitRun waits for the end of an agent's run, after which the model gets no request from it.
// The status is "ok" or "error".
func (g *Gateway) AwaitRun(t testing.TB, runID string) (status string) {
	t.Helper()
	var result struct{ Status string }
	g.Call(t, gateway.Write, "agent.wait", Object{"runId": runID, "timeoutMs": patience.Milliseconds()}, &result)
	return result.Status
}

// Await polls until a condition holds, and fails the test if it does not come to.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %s in vain for %s", patience, what)
		}
	}
}
