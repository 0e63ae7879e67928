package enforce

import (
	"context"
	"errors"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/store/approval"
)

func blockCard(ctx context.Context, inst *openclaw.Installation, id, reason string) error {
	_ = approval.NoteReport(inst.State, id, approval.Digest(reason)) // without that, the card must only be approved again
	ctx, cancel := context.WithTimeout(ctx, blockTimeout)
	defer cancel()
	for {
		err := callGateway(ctx, inst, gateway.Write, "workboard.cards.block", map[string]string{"id": id, "reason": reason})
		// The Gateway writes on a card just as its run begins and ends.
		if refusal, ok := errors.AsType[*gateway.Error](err); !ok || refusal.Code != "workboard_conflict" {
			return err
		}
	}
}

// callGateway makes one call of the Gateway.
func callGateway(
	ctx context.Context, inst *openclaw.Installation, scope, method string, params map[string]string,
) error {
	ctx, cancel := context.WithTimeout(ctx, blockTimeout)
	defer cancel()
	client, err := gateway.DialLocal(ctx, inst, scope)
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Call(ctx, method, params, nil)
}

func (e *Enforcer) comment(ctx context.Context, card, body string) error {
	inst, err := e.open(ctx)
	if err != nil {
		return err
	}
	defer inst.Close()
	return callGateway(ctx, inst, gateway.Write, "workboard.cards.comment", map[string]string{"id": card, "body": body})
}
