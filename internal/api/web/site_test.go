//go:build unix

package web_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/testenv"
)

// Cards of the example. All are ready, in this order.
const (
	guideCard   = "1d0c5a7e-52b4-4c1e-9a36-0f6e2b7d8c41" // allowed
	payrollCard = "2b9f4e10-7c3a-4d58-8e21-a45d90c3f7b2" // its folder is outside its authority
	loginCard   = "3e71c8d2-09af-4b66-b3d4-5c18e7a2f903"
	logsCard    = "4a5d2f93-e816-47c0-a79b-d3b0c64e1f58" // its agent shares a sandbox
	indexCard   = "5c83b6a4-1d72-4e9f-86c5-7f2a9e0d4b16" // its container is stale
)

type object = map[string]any

// site is an installation, and the built remit that serves it.
type site struct {
	t           *testing.T
	root, state string
	environ     []string
	origin      string
	token       string
	stop        func() testenv.Result
}

func newSite(t *testing.T) *site {
	root := testenv.Root(t)
	s := &site{t: t, root: root, state: filepath.Join(root, "example", "state")}
	s.environ = []string{
		"HOME=" + root, "OPENCLAW_STATE_DIR=" + s.state, "DOCKER_HOST=unix://" + filepath.Join(root, "no-engine.sock"),
		"OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(testenv.FreePort(t)),
	}
	return s
}

// example is remit demo --serve.
func example(t *testing.T) *site {
	s := newSite(t)
	return s.serve("demo", "--serve", "--keep", filepath.Dir(s.state))
}

// emptySite is remit serve on a state directory with nothing in it.
func emptySite(t *testing.T, flags ...string) *site {
	s := newSite(t)
	must(t, os.MkdirAll(s.state, 0o700))
	return s.serve(append([]string{"serve"}, flags...)...)
}

// serve replaces the server.
func (s *site) serve(args ...string) *site {
	s.t.Helper()
	if s.stop != nil {
		s.stop()
	}
	var line string
	line, s.stop = testenv.Serve(s.t, s.command(append(args, "--json")...))
	var printed struct{ URL string }
	must(s.t, json.Unmarshal([]byte(line), &printed))
	address, err := url.Parse(printed.URL)
	must(s.t, err)
	s.origin, s.token = "http://"+address.Host, address.Query().Get("token")
	return s
}

func (s *site) writeState(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.state, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.t, os.WriteFile(path, []byte(text), 0o600))
}

// at gives the address of a path, with the token.
func (s *site) at(path string) string {
	if strings.Contains(path, "?") {
		return s.origin + path + "&token=" + s.token
	}
	return s.origin + path + "?token=" + s.token
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Binary(s.t), args...)
	cmd.Env, cmd.Dir = s.environ, s.root
	return cmd
}

type frame struct {
	OK      bool
	Payload json.RawMessage
	Error   struct {
		Code, Message string
		Details       board.Cause
	}
}

func request(t *testing.T, method string, params object) string {
	encoded, err := json.Marshal(object{"type": "req", "id": 1, "method": method, "params": params})
	must(t, err)
	return string(encoded)
}

// elsewhere runs an operation in another process, and gives the card of its result.
func (s *site) elsewhere(method string, params object) (card board.Card) {
	s.t.Helper()
	cmd := s.command("rpc")
	cmd.Stdin = strings.NewReader(request(s.t, method, params) + "\n")
	result := testenv.Run(s.t, cmd)
	var answer frame
	if json.Unmarshal([]byte(result.Stdout), &answer) != nil || !answer.OK {
		s.t.Fatalf("%s: %+v", method, result)
	}
	must(s.t, json.Unmarshal(answer.Payload, &struct{ Card *board.Card }{&card}))
	return card
}

func (s *site) stored(id string) board.Card {
	s.t.Helper()
	return s.elsewhere("workboard.cards.runs", object{"id": id})
}

// call runs an operation through the server.
func (s *site) call(method string, params object) (answer frame) {
	s.t.Helper()
	got := send(s.t, http.MethodPost, s.at("/api/rpc"), request(s.t, method, params), "Content-Type", "application/json")
	must(s.t, json.Unmarshal([]byte(got.body), &answer))
	return answer
}

func payload[T any](s *site, method string, params object) (result T) {
	s.t.Helper()
	answer := s.call(method, params)
	if !answer.OK {
		s.t.Fatalf("%s: %+v", method, answer.Error)
	}
	must(s.t, json.Unmarshal(answer.Payload, &result))
	return result
}

type response struct {
	status int
	header http.Header
	body   string
}

// send takes the names and values of headers in turn. It reads no event stream.
func send(t *testing.T, method, address, body string, headers ...string) response {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	got, err := http.DefaultClient.Do(r)
	must(t, err)
	defer got.Body.Close()
	var content []byte
	if got.Header.Get("Content-Type") != "text/event-stream" {
		content, err = io.ReadAll(got.Body)
		must(t, err)
	}
	return response{got.StatusCode, got.Header, string(content)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
