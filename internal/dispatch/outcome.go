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
	// Decision is the id of a refusal in the decision record.
	Decision string `json:"decision,omitzero"`
	Wait     *Wait  `json:"waitingFor,omitzero"`
	// Unconfirmed is true for a waiting card whose worker was asked for, and may have started.
	Unconfirmed bool `json:"unconfirmed,omitzero"`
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

func (o Outcome) withoutGateway() Outcome {
	return o.waiting(causeNoGateway, nil, "no Gateway is there to start it")
}

func describe(card *board.Card) string { return fmt.Sprintf("%.8s (%s)", card.ID, card.Title) }
