// Package rpc serves the table of operations as JSON lines, in the frames of OpenClaw's Gateway.
package rpc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
)

// The Gateway's error codes.
const (
	codeInvalid   = "INVALID_REQUEST"
	codeForbidden = "FORBIDDEN"
	codeRefused   = "workboard_error"
	codeConflict  = "workboard_conflict"
	codeTasks     = "tasks_error" // remit's own: the Gateway has no methods for flows
)

type response struct {
	Type    string         `json:"type"`
	ID      jsontext.Value `json:"id"`
	OK      bool           `json:"ok"`
	Payload any            `json:"payload,omitzero"`
	Error   *failure       `json:"error,omitzero"`
}

type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Details any    `json:"details,omitzero"`
}

type conflictDetails struct {
	Type string      `json:"type"`
	Card *board.Card `json:"card"`
}

type scopeDetails struct {
	Code           string   `json:"code"`
	MissingScope   string   `json:"missingScope"`
	RequiredScopes []string `json:"requiredScopes"`
}

// Serve answers each line that is not blank with one line, in order and in one write, until the input
// or the context ends. Only a failure to read or write is an error.
func Serve(ctx context.Context, session *api.Session, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// A read cannot be interrupted, so it has a goroutine of its own.
	incoming, ended := make(chan request), make(chan error, 1)
	go func() {
		ended <- readRequests(in, func(req request) bool {
			select {
			case incoming <- req:
				return true
			case <-ctx.Done():
				return false
			}
		})
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-ended:
			return err
		case req := <-incoming:
			if _, err := out.Write(append(encode(req, answer(ctx, session.Call, req)), '\n')); err != nil {
				return err
			}
		}
	}
}

// Call is [api.Session.Call], or a wrapper of it.
type Call func(ctx context.Context, method string, params any) (any, error)

// Explained is a refusal whose frame carries details that the Gateway's would not have.
type Explained struct {
	Err     error
	Details any
}

func (e Explained) Error() string { return e.Err.Error() }

// Answer gives the response to one frame that came by another way than a line.
func Answer(ctx context.Context, call Call, frame []byte) []byte {
	req := parse(bytes.TrimSpace(frame), len(frame) <= MaxLineBytes)
	return encode(req, answer(ctx, call, req))
}

func encode(req request, res response) []byte {
	frame, err := board.Marshal(res)
	if err != nil {
		frame, _ = board.Marshal(failed(req, &failure{
			Code: codeRefused, Message: "the call was made, but its result cannot be written as JSON",
		}))
	}
	return frame
}

func answer(ctx context.Context, call Call, req request) response {
	if req.problem != nil {
		return failed(req, &failure{Code: codeInvalid, Message: req.problem.Error()})
	}
	result, err := call(ctx, req.method, req.params)
	if err != nil {
		return failed(req, failureOf(req.method, err))
	}
	return response{Type: "res", ID: req.id, OK: true, Payload: result}
}

func failed(req request, why *failure) response { return response{Type: "res", ID: req.id, Error: why} }

func failureOf(method string, err error) *failure {
	var conflict *board.Conflict
	var explained Explained
	switch {
	case errors.As(err, &explained):
		why := failureOf(method, explained.Err)
		why.Details = explained.Details
		return why
	case errors.Is(err, api.ErrUnknown):
		// The Gateway's clients tell this case from other invalid requests by its text.
		return &failure{Code: codeInvalid, Message: fmt.Sprintf("unknown method: %.200s", method)}
	case errors.Is(err, api.ErrScope):
		return &failure{codeForbidden, err.Error(), scopeDetails{"MISSING_SCOPE", api.Write, []string{api.Write}}}
	case errors.As(err, &conflict):
		return &failure{codeConflict, err.Error(), conflictDetails{"workboard_card_conflict", conflict.Current}}
	case strings.HasPrefix(method, "tasks."):
		return &failure{Code: codeTasks, Message: err.Error()}
	}
	return &failure{Code: codeRefused, Message: err.Error()}
}
