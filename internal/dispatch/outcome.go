package dispatch

import (
	"fmt"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/policy"
)

// The values of [Outcome.Outcome].
const (
	Started = "started"
	Refused = "refused"
	Waiting = "waiting"
)

// codeGateway is for a start that the policy allowed and the Gateway refused.
const codeGateway = "dispatch.gateway"

// The values of [Wait.Cause].
const (
	causeBusy        = "owner_busy"
	causeReview      = "owner_in_review"
	causeClaimed     = "claimed"
	causeSentBack    = "sent_back"
	causeUnlisted    = "unlisted"
	causeLimit       = "limit"
	causeBoard       = "board"
	causeChanged     = "changed"
	causeNoGateway   = "no_gateway"
	causeInterrupted = "interrupted"
)

// Outcome is what became of one card.
type Outcome struct {
	CardID     string          `json:"cardId"`
	Title      string          `json:"title"`
	Owner      string          `json:"owner,omitzero"`
	Outcome    string          `json:"outcome"`
	SessionKey string          `json:"sessionKey,omitzero"`
	RunID      string          `json:"runId,omitzero"`
	Reasons    []policy.Reason `json:"reasons,omitempty"`
	Warnings   []policy.Reason `json:"warnings,omitempty"`
	// Worker is nil for a card that was not judged.
	Worker *Worker `json:"worker,omitzero"`
	// Terms are those of a card that a preview would start.
	Terms Terms `json:"terms,omitzero"`
	// Decision is the id of a refusal in the decision record.
	Decision string `json:"decision,omitzero"`
	// Wait may stand beside a refusal, if the card could not have started even with the gate's consent.
	Wait *Wait `json:"waitingFor,omitzero"`
	// Unconfirmed is true for a waiting card whose worker was asked for, and may have started.
	Unconfirmed bool `json:"unconfirmed,omitzero"`
}

// Worker says who would work on a card, and where.
type Worker struct {
	// Agent is empty when the card names none and there are several.
	Agent  string `json:"agent,omitzero"`
	Folder string `json:"folder,omitzero"`
	// NewWorktree is true if OpenClaw makes the worker a worktree of the folder.
	NewWorktree bool             `json:"newWorktree,omitzero"`
	Authority   policy.Authority `json:"authority"`
	// HeldBy is "kernel" if that holds the worker, whatever its authority.
	HeldBy string `json:"heldBy,omitzero"`
}

// Wait says what a card waits for.
type Wait struct {
	Cause   string `json:"cause"`
	CardID  string `json:"cardId,omitzero"` // the card that is in the way
	Message string `json:"message"`
}

// Start is a worker that started. In a dry run it has no run id.
type Start struct {
	CardID     string `json:"cardId"`
	Title      string `json:"title"`
	SessionKey string `json:"sessionKey"`
	RunID      string `json:"runId,omitzero"`
}

// Failure is a refusal as the Gateway reports one.
type Failure struct {
	CardID string `json:"cardId"`
	Title  string `json:"title"`
	Error  string `json:"error"`
}

// Start is the outcome of a card that started, as the Gateway reports it.
func (o Outcome) Start() Start {
	return Start{CardID: o.CardID, Title: o.Title, SessionKey: o.SessionKey, RunID: o.RunID}
}

// Why says in one line why the card did not start.
func (o Outcome) Why() string {
	if o.Wait != nil {
		return o.Wait.Message
	}
	var parts []string
	for _, reason := range o.Reasons {
		parts = append(parts, reason.Code+": "+reason.Message)
	}
	return strings.Join(parts, "; ")
}

func (o Outcome) refused(code, message, fix string) Outcome {
	o.Outcome, o.Reasons = Refused, append(o.Reasons, policy.Reason{Code: code, Message: message, Fix: fix})
	return o
}

func (o Outcome) refusedFor(reasons []policy.Reason) Outcome {
	o.Outcome, o.Reasons, o.Wait = Refused, reasons, nil
	return o
}

func (o Outcome) waiting(cause string, inTheWay *board.Card, format string, args ...any) Outcome {
	o.Outcome, o.Wait = Waiting, &Wait{Cause: cause, Message: fmt.Sprintf(format, args...)}
	if inTheWay != nil {
		o.Wait.CardID = inTheWay.ID
	}
	return o
}

func (o Outcome) changed(how string) Outcome { return o.waiting(causeChanged, nil, "%s", how) }

func (o Outcome) unread() Outcome {
	return o.waiting(causeInterrupted, nil, "it could not be read again")
}

func (o Outcome) unconfirmed() Outcome {
	o.Unconfirmed = true
	return o.waiting(causeInterrupted, nil, "the Gateway did not confirm the start; look at the card")
}

func (o Outcome) withoutGateway() Outcome {
	return o.waiting(causeNoGateway, nil, "no Gateway is there to start it")
}

func describe(card *board.Card) string { return fmt.Sprintf("%.8s (%s)", card.ID, card.Title) }
