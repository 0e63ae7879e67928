package livegateway

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
)

// Puppet is a run whose tool calls the test chooses, one at a time.
type Puppet struct {
	// Marker is the text by which the run's requests are known.
	Marker string
	// Session is the key of a session that [Gateway.Talk] has begun.
	Session string

	turns chan turn
	now   *turn // the request that waits for an answer
	ended chan struct{}
	end   sync.Once
}

// turn is one request to the model.
type turn struct {
	body   []byte
	answer chan Object // a tool call
}

// Puppet takes over the requests that hold a marker. Of two markers in a request the older puppet's
// counts, so a run can pass a newer one's marker on.
func (m *Model) Puppet(marker string) *Puppet {
	m.mu.Lock()
	defer m.mu.Unlock()
	puppet := &Puppet{Marker: marker, turns: make(chan turn), ended: make(chan struct{})}
	m.puppets = append(m.puppets, puppet)
	return puppet
}

// NewPuppet is [Model.Puppet] with a marker that is made up.
func (m *Model) NewPuppet() *Puppet { return m.Puppet("task-" + rand.Text()) }

// steer waits for the test's answer to a request, if a puppet has taken that over.
func (m *Model) steer(ctx context.Context, body []byte) (call Object, taken bool) {
	m.mu.Lock()
	i := slices.IndexFunc(m.puppets, func(p *Puppet) bool { return bytes.Contains(body, []byte(p.Marker)) })
	if i < 0 {
		m.mu.Unlock()
		return nil, false
	}
	puppet, now := m.puppets[i], turn{body, make(chan Object, 1)}
	m.mu.Unlock()
	select {
	case puppet.turns <- now:
	case <-puppet.ended:
	case <-ctx.Done():
	}
	select {
	case call = <-now.answer:
	case <-puppet.ended:
		if len(now.answer) > 0 { // a call that was begun just before
			call = <-now.answer
		}
	case <-ctx.Done():
		m.record(&m.aborted, string(body))
	}
	return call, true
}

// Talk begins a run in a session of its own.
func (g *Gateway) Talk(t testing.TB, agent string) *Puppet {
	t.Helper()
	puppet := g.Model.NewPuppet()
	puppet.Session = "agent:" + agent + ":" + rand.Text()
	g.Call(t, gateway.Admin, "agent",
		Object{"sessionKey": puppet.Session, "message": puppet.Marker, "idempotencyKey": puppet.Marker}, nil)
	return puppet
}

// Work starts a card's worker.
func (g *Gateway) Work(t testing.TB, scope, card string) *Puppet {
	t.Helper()
	puppet := g.Model.Puppet("Card id: " + card)
	g.Call(t, scope, "workboard.cards.start", Object{"id": card}, nil)
	return puppet
}

// Asks reports whether the run asks the model for its next step within that time.
func (p *Puppet) Asks(within time.Duration) bool {
	if p.now == nil {
		select {
		case next := <-p.turns:
			p.now = &next
		case <-time.After(within):
		}
	}
	return p.now != nil
}

// Prompt is the whole request that waits for an answer.
func (p *Puppet) Prompt(t testing.TB) string {
	t.Helper()
	if !p.Asks(patience) {
		t.Fatalf("the run %q did not ask the model", p.Marker)
	}
	return string(p.now.body)
}

// Tools lists those that the run is offered.
func (p *Puppet) Tools(t testing.TB) (names []string) {
	t.Helper()
	var request chatRequest
	must(t, json.Unmarshal([]byte(p.Prompt(t)), &request))
	for _, tool := range request.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

// Token is a worker's claim token.
func (p *Puppet) Token(t testing.TB) string {
	t.Helper()
	return claimToken.FindStringSubmatch(p.Prompt(t))[1]
}

// Begin makes a tool call, and does not wait for its result.
func (p *Puppet) Begin(t testing.TB, tool string, arguments Object) {
	t.Helper()
	p.Prompt(t)
	p.now.answer <- toolCall(tool, arguments)
	p.now = nil
}

// Do makes a tool call, and gives its result as the model gets it.
func (p *Puppet) Do(t testing.TB, tool string, arguments Object) string {
	t.Helper()
	p.Begin(t, tool, arguments)
	return p.Result(t)
}

// Result waits for that of the last tool call.
func (p *Puppet) Result(t testing.TB) (result string) {
	t.Helper()
	var request chatRequest
	must(t, json.Unmarshal([]byte(p.Prompt(t)), &request))
	for _, message := range request.Messages {
		if message.Role == "tool" {
			result = string(message.Content)
		}
	}
	return result
}

// End answers with a word, as it does any later request of the run, even after the test.
func (p *Puppet) End(testing.TB) { p.end.Do(func() { close(p.ended) }) }
