package enforce

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

const (
	// maxKinds bounds the kinds of refusal that are recorded for a card's run.
	maxKinds = 200
	// maxAlike bounds a run's recorded refusals of one tool with the same codes.
	maxAlike = 20
	// maxQuoting is how much of a rule's message is searched for the command. The record keeps less.
	maxQuoting = 4096
)

// countOf counts one call.
func countOf(tool string, decision policy.CallDecision) record.Calls {
	count := record.Count{Refused: 1}
	if decision.Allow {
		count = record.Count{Allowed: 1}
	}
	calls := record.Calls{
		Count: count, ByTool: map[string]record.Count{fmt.Sprintf("%.64s", tool): count}, ByCode: map[string]int{},
	}
	if decision.Beyond && !decision.Revoked && !decision.GivenUp {
		calls.Beyond = 1
	}
	for _, reason := range decision.Reasons {
		calls.ByCode[reason.Code] = 1
	}
	return calls
}

// refuseCall records a refusal for the operator, and words it for the model.
func (r *run) refuseCall(ctx context.Context, tool string, call input.ToolCall, decision policy.CallDecision) string {
	entry := r.decisionOn(decision)
	entry.Tool, entry.Paths = fmt.Sprintf("%.64s", tool), call.Paths
	entry.Wanted, entry.Exits = decision.Wanted, decision.Exits
	if len(decision.Paths) > 0 {
		entry.Paths = decision.Paths
	}
	for i := range entry.Reasons {
		entry.Reasons[i].Message = withoutCommand(entry.Reasons[i].Message, call.Command)
	}
	words := []string{"remit refused this call."}
	if id := r.recordOnce(ctx, entry); id != "" {
		words[0] = fmt.Sprintf("remit refused this call (decision %s).", id)
	}
	for _, reason := range decision.Reasons {
		words = append(words, fmt.Sprintf("%s: %s. %s", reason.Code, reason.Message, reason.Fix))
	}
	if line := entry.Explain(r.state.Shell()).Line; line != "" {
		words = append(words, fmt.Sprintf("Your operator can allow it with: `%s`", line))
	}
	return strings.Join(words, " ")
}

// recordOnce gives the id of the record that says this, if there is room for one. A worker that
// retries cannot flood it.
func (r *run) recordOnce(ctx context.Context, entry record.Record) (id string) {
	if !r.hasCard() {
		return r.append(ctx, entry, r.ration.Append)
	}
	kind := fmt.Sprintf("%.4096s", fmt.Sprint(entry.Tool, entry.Codes(), entry.Wanted))
	said := fmt.Sprintf("%.4096s", fmt.Sprint(entry.Reasons, entry.Paths))
	if r.refused[kind] == nil && len(r.refused) < maxKinds {
		r.refused[kind] = map[string]string{}
	}
	alike := r.refused[kind]
	if alike != nil && alike[said] == "" && len(alike) < maxAlike {
		alike[said] = r.append(ctx, entry, record.Append)
	}
	return alike[said]
}

// decisionOn has the gate's own words for its codes, which the model is not told. It leaves out the
// advice to the model.
func (r *run) decisionOn(decision policy.CallDecision) record.Record {
	entry := record.Record{
		Source: record.SourceCall, Mode: r.settings().Mode, CardID: r.Run.CardID, Title: r.Run.Title, Agent: r.Run.Agent,
		SessionKey: r.Run.SessionKey, RunID: r.Run.RunID, Caller: r.Run.Caller, Authority: r.Admitted,
	}
	var reasons []policy.Reason
	for _, reason := range decision.Reasons {
		ofGate := slices.DeleteFunc(slices.Clone(r.around.reasons), func(gate policy.Reason) bool {
			return gate.Code != reason.Code || reason.Own()
		})
		if len(ofGate) == 0 {
			reasons = append(reasons, policy.Reason{Code: reason.Code, Message: reason.Message})
		}
		reasons = append(reasons, ofGate...)
	}
	entry.SetReasons(reasons, nil)
	return entry
}

var longWord = regexp.MustCompile(`[A-Za-z0-9_+.~-]{16,}`)

// withoutCommand keeps a command that the operator's rule quotes out of the record, and any word of it that is
// long enough to be a secret.
func withoutCommand(message, command string) string {
	if command == "" {
		return message
	}
	if strings.ContainsAny(command, " \t\n") {
		quoted := strconv.Quote(command)
		message = strings.NewReplacer(quoted, "(the command)", command, "(the command)").Replace(message)
	}
	return longWord.ReplaceAllStringFunc(message[:min(len(message), maxQuoting)], func(word string) string {
		if strings.Contains(command, strings.TrimRight(word, ".")) {
			return "(left out)"
		}
		return word
	})
}

func (r *run) append(ctx context.Context, entry record.Record, keep keeper) (id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	entry.PolicyDigest = r.currentRules().Digest()
	id, err := keep(ctx, r.state, entry)
	r.warn(err, "a refusal in run %s could not be recorded", r.Run.RunID)
	return id
}
