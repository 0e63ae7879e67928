package enforce

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/store/record"
)

// prepare asks as a sandbox back end does, which does not know the run.
func (p *plugin) prepare(caller string, dispatching bool) Answer {
	answer, err := p.configured().Prepare(p.t.Context(), runBy(caller, p.session.Key, ""), dispatching)
	must(p.t, err)
	return answer
}

func (p *plugin) decisions() []record.Record {
	listing, err := record.List(p.t.Context(), p.state, record.Filter{})
	must(p.t, err)
	return listing.Decisions
}

func triedToBlock(answer Answer) bool {
	return strings.Contains(strings.Join(answer.Problems, " "), "could not be blocked") // no Gateway runs
}

func TestACardThatIsRefusedAgainIsRecordedOnce(t *testing.T) {
	p := newPlugin(t)
	p.alter("UPDATE workboard_cards SET status = 'ready', claim_json = NULL")
	if answer := p.prepare(gateway.Admin, true); !answer.Allow || len(p.decisions()) > 0 {
		t.Fatalf("a sound card: %+v, %+v", answer, p.decisions())
	}
	first := p.prepare(gateway.Write, true)
	if first.Allow || !strings.Contains(first.Message, "sandbox.off") || triedToBlock(first) {
		t.Fatalf("%+v", first)
	}
	p.stop()
	p.start()
	for range 3 {
		if again := p.prepare(gateway.Write, true); again.Message != first.Message || len(p.decisions()) != 1 {
			t.Fatalf("%+v, %+v", again, p.decisions())
		}
	}

	p.begin() // an admin's
	if afterRun := p.prepare(gateway.Write, true); afterRun.Message == first.Message || len(p.decisions()) != 3 {
		t.Errorf("after a run: %+v, %+v", afterRun, p.decisions())
	}
	p.write(p.state.ConfigPath, "{")
	if other := p.prepare(gateway.Write, true); !strings.Contains(other.Message, "config.invalid") ||
		len(p.decisions()) != 4 {
		t.Errorf("for another reason: %+v, %+v", other, p.decisions())
	}
}

func TestOnlyACardThatNoDispatchAnswersForIsBlocked(t *testing.T) {
	p := newPlugin(t)
	if answer := p.prepare(gateway.Write, false); !answer.Allow || triedToBlock(answer) {
		t.Errorf("with a claim that no dispatch made: %+v", answer)
	}
	p.alter("UPDATE workboard_cards SET run_id = 'workboard:early:20'")
	if answer := p.prepare(gateway.Write, true); answer.Allow || triedToBlock(answer) {
		t.Errorf("while dispatching: %+v", answer)
	}
	if answer := p.prepare(gateway.Write, false); answer.Allow || !triedToBlock(answer) {
		t.Errorf("at the run's start: %+v", answer)
	}
	p.session.Key = strings.Replace(p.session.Key, "agent:a:", "agent:b:", 1)
	if answer := p.prepare(gateway.Write, false); !answer.Allow || triedToBlock(answer) {
		t.Errorf("for another agent: %+v", answer)
	}
}

func TestARunInProgressKeepsItsSandbox(t *testing.T) {
	p := newPlugin(t)
	p.begin()
	if answer := p.prepare("unknown", false); !answer.Allow {
		t.Errorf("%+v", answer)
	}
}
