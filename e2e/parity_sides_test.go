//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"os/exec"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
)

// fields is a JSON object.
type fields = map[string]any

// side calls a workboard.* method. An error other than a refusal means that the call itself failed.
type side func(method string, params fields) (any, error)

type refusal struct{ Code, Message string }

func (r *refusal) Error() string { return r.Code + ": " + r.Message }

func (s side) must(t *testing.T, method string, params fields) any {
	t.Helper()
	result, err := s(method, params)
	check(t, err)
	return result
}

func gatewaySide(t *testing.T, client *gateway.Client) side {
	return func(method string, params fields) (result any, err error) {
		err = client.Call(t.Context(), "workboard."+method, params, &result)
		if answer := new(gateway.Error); errors.Is(err, gateway.ErrRefused) && errors.As(err, &answer) {
			return nil, &refusal{answer.Code, answer.Message}
		}
		return result, err
	}
}

// remitSide runs remit rpc until the end of the test.
func remitSide(t *testing.T, environ []string) side {
	t.Helper()
	cmd := exec.Command(testenv.Binary(t), "rpc", "--as", gateway.Admin)
	cmd.Env, cmd.Dir, cmd.Stderr = environ, t.TempDir(), t.Output()
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { check(t, errors.Join(stdin.Close(), cmd.Wait())) })
	requests, responses := json.NewEncoder(stdin), json.NewDecoder(stdout)
	return func(method string, params fields) (any, error) {
		err := requests.Encode(fields{"type": "req", "id": "1", "method": "workboard." + method, "params": params})
		if err != nil {
			return nil, err
		}
		var response struct {
			OK      bool
			Payload any
			Error   refusal
		}
		if err := responses.Decode(&response); err != nil || response.OK {
			return response.Payload, err
		}
		return nil, &response.Error
	}
}

// dig gives the value under these keys, or nil.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(fields)
		value = object[key]
	}
	return value
}

// items gives the list under these keys, or nil.
func items(value any, keys ...string) []any {
	list, _ := dig(value, keys...).([]any)
	return list
}
