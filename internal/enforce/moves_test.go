package enforce

import (
	"testing"
	"time"

	"github.com/remit/remit/internal/store/record"
)

func onOwnCard(tool, status string) Call {
	return Call{Tool: tool, Params: map[string]string{"id": "early", "status": status}}
}

func (p *plugin) wantNotRevoked() {
	p.t.Helper()
	time.Sleep(3 * watchEvery)
	if run := p.run(); run.Revoked != "" {
		p.t.Errorf("the run was stopped: %s", run.Revoked)
	}
}

func TestAWorkersOwnMoveRevokesNothing(t *testing.T) {
	for status, call := range map[string]Call{
		"review":  onOwnCard("workboard_move", "review"),
		"blocked": onOwnCard("workboard_move", "blocked"),
		"ready":   onOwnCard("workboard_promote", ""),
	} {
		t.Run(status, func(t *testing.T) {
			p := newPlugin(t)
			p.want("", call)
			p.alter("UPDATE workboard_cards SET status = '" + status + "'")
			p.wantNotRevoked()
			p.stop()
			p.start()
			p.want("", command)

			p.alter("UPDATE workboard_cards SET status = 'running'")
			p.want("", command)
			p.alter("UPDATE workboard_cards SET status = '" + status + "'") // this time by someone else
			p.want("run.revoked", command)
		})
	}
}

func TestAnotherMoveThanTheWorkersRevokes(t *testing.T) {
	p := newPlugin(t)
	p.mode = record.ModeObserve
	p.want("", onOwnCard("workboard_move", "review"))
	p.alter("UPDATE workboard_cards SET status = 'todo'")
	p.want("run.revoked", command)
	if p.run().Revoked == "" {
		t.Error("the run goes on")
	}
}

func TestAWorkerThatGivesItsCardUpMayFinishItsTurn(t *testing.T) {
	for _, tool := range []string{"workboard_complete", "workboard_release", "workboard_reclaim", "workboard_decompose"} {
		t.Run(tool, func(t *testing.T) {
			p := newPlugin(t)
			p.want("", onOwnCard(tool, ""))
			p.alter("UPDATE workboard_cards SET status = 'done', claim_json = NULL")
			p.want("run.revoked", command)
			p.want("", onOwnCard("workboard_comment", ""))
			p.wantNotRevoked()
		})
	}
}

func TestAChangeThatFailedExplainsNoOther(t *testing.T) {
	for change, call := range map[string]Call{
		"status = 'blocked'":                    onOwnCard("workboard_release", "blocked"),
		"status = 'blocked', claim_json = NULL": onOwnCard("workboard_complete", ""),
	} {
		t.Run(change, func(t *testing.T) {
			p := newPlugin(t)
			p.mode = record.ModeObserve
			p.want("", call)
			p.called(call)
			p.alter("UPDATE workboard_cards SET " + change)
			p.want("run.revoked", command)
			if p.run().Revoked == "" {
				t.Error("the run goes on")
			}
		})
	}
}

func TestACardThatItsWorkerPutBackMayBePromoted(t *testing.T) {
	p := newPlugin(t)
	move := onOwnCard("workboard_move", "todo")
	p.want("", move)
	p.alter("UPDATE workboard_cards SET status = 'todo'")
	p.called(move)
	p.want("", command)
	p.alter("UPDATE workboard_cards SET status = 'ready'")
	p.want("", command)
	p.wantNotRevoked()
}
