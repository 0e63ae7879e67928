package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/term"
)

// The kinds of [Error], for errors.Is.
var (
	ErrNotRunning    = errors.New("no Gateway is running")              // Dial: nothing listens on the port
	ErrRemote        = errors.New("the Gateway is on another machine")  // Local
	ErrAuth          = errors.New("authentication failed")              // Local and Dial
	ErrScope         = errors.New("a scope is missing")                 // Dial and Call
	ErrProtocol      = errors.New("the protocol is not understood")     // Dial and Call: another version, or no Gateway
	ErrStarting      = errors.New("the Gateway is still starting")      // Dial and Call, once the deadline has passed
	ErrTimeout       = errors.New("the Gateway did not answer in time") // Dial and Call: a call may still take effect
	ErrClosed        = errors.New("the connection is closed")           // Dial and Call: a call may have taken effect
	ErrUnknownMethod = errors.New("the Gateway has no such method")     // Call
	// Call: the method's own answer; Dial: any other refusal
	ErrRefused = errors.New("the Gateway refused")
)

// Error is a failure to talk to the Gateway, or its refusal. It never holds the credential.
type Error struct {
	Kind error // one of this package's Err values
	// Code, Message and Details are the Gateway's own, if it answered. Details can hold a card.
	Code, Message string
	Details       jsontext.Value

	text       string
	retryAfter time.Duration
}

func (e *Error) Error() string { return e.text }
func (e *Error) Unwrap() error { return e.Kind }

func failure(kind error, format string, args ...any) *Error {
	return &Error{Kind: kind, text: term.Clean(fmt.Sprintf(format, args...))}
}

// refusal is the error in a response.
type refusal struct {
	Code         string         `json:"code"`
	Message      string         `json:"message"`
	Details      jsontext.Value `json:"details"`
	RetryAfterMs int            `json:"retryAfterMs"`
}

// explain tells the Gateway's refusals apart.
func (c *Client) explain(method string, r refusal) *Error {
	var details struct {
		Code         string `json:"code"`
		Reason       string `json:"reason"`
		MissingScope string `json:"missingScope"`
	}
	_ = json.Unmarshal(r.Details, &details, lenient.JSON) // each method has details of its own shape
	message, connecting := c.redact(r.Message), method == connectMethod
	scope, lacksScope := strings.CutPrefix(message, "missing scope: ")
	lacksScope = lacksScope || details.Code == "MISSING_SCOPE"

	var e *Error
	switch {
	// A method can also answer UNAVAILABLE after it has acted, so only start-up is safe to retry.
	case r.Code == "UNAVAILABLE" && (details.Reason == "startup-sidecars" || connecting && r.RetryAfterMs > 0):
		e = failure(ErrStarting, "the Gateway at %s is still starting: try again in a moment", c.endpoint)
		e.retryAfter = time.Duration(min(max(r.RetryAfterMs, 50), 1000)) * time.Millisecond
	case details.Code == "PROTOCOL_MISMATCH":
		e = failure(ErrProtocol, "the Gateway at %s does not speak protocol %d: upgrade the older of remit and OpenClaw",
			c.endpoint, protocol)
	case details.Code == "AUTH_SCOPE_MISMATCH":
		e = failure(ErrScope,
			"the Gateway at %s does not grant this credential the scopes asked for: use the one in gateway.auth", c.endpoint)
	case details.Code == "AUTH_RATE_LIMITED":
		e = failure(
			ErrAuth, "the Gateway at %s has seen too many wrong credentials: check gateway.auth, wait and try again", c.endpoint,
		)
	case connecting &&
		(strings.HasPrefix(details.Code, "AUTH_") || strings.HasPrefix(details.Code, "DEVICE_") || r.Code == "NOT_PAIRED"):
		e = failure(ErrAuth, "the Gateway at %s does not accept the credential (%s): check gateway.auth, "+
			"and that this is the Gateway's state directory",
			c.endpoint, cmp.Or(details.Code, r.Code))
	// To anyone but an admin, the Gateway says of an unknown method that it needs the admin scope.
	case strings.HasPrefix(message, "unknown method"), lacksScope && scope == Admin && !c.Has(method):
		e = failure(ErrUnknownMethod, "the Gateway has no method %s: check that its plugin is enabled and loaded", method)
	case lacksScope:
		e = failure(ErrScope, "%s needs the scope %s, and this connection has %s",
			method, cmp.Or(details.MissingScope, scope), cmp.Or(strings.Join(c.Scopes, ", "), "none"))
	default:
		e = failure(ErrRefused, "the Gateway refused %s: %s", method, cmp.Or(message, r.Code, "no reason given"))
	}
	e.Code, e.Message, e.Details = r.Code, message, jsontext.Value(c.redact(string(r.Details)))
	return e
}
