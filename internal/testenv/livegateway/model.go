package livegateway

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// Model is a mock of a chat-completions service. It completes the card that a worker's prompt
// names, spawns a subagent on "Delegate: TASK", obeys [Saying], and answers anything else with a word.
// Its methods select requests by a text that they contain, such as a card's id; the empty text selects all.
type Model struct {
	routes *http.ServeMux // the container reaches only this server, so other mocks join it

	mu       sync.Mutex
	requests []string
	aborted  []string
	holds    map[string]chan struct{}
	puppets  []*Puppet
}

var (
	cardID     = regexp.MustCompile(`Card id: ([\w-]+)`)
	claimToken = regexp.MustCompile(`Claim token: ([\w-]+)`)
	delegation = regexp.MustCompile(`Delegate: ([\w -]+)`)
)

func serveModel(t testing.TB, socket string) *Model {
	t.Helper()
	model := &Model{routes: http.NewServeMux(), holds: map[string]chan struct{}{}}
	model.routes.HandleFunc("/", model.serve)
	listener, err := net.Listen("unix", socket)
	must(t, err)
	server := &http.Server{Handler: model.routes}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { must(t, server.Close()) })
	return model
}

// Publish serves a text from the test's own process, and gives its address on the Gateway's loopback.
func (g *Gateway) Publish(text string) (url string) {
	path := "/published/" + rand.Text()
	g.Model.routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) })
	return fmt.Sprintf("http://127.0.0.1:%d%s", modelPort, path)
}

// Requests counts the requests that have arrived.
func (m *Model) Requests(text string) int { return m.count(&m.requests, text) }

// Aborted counts the hanging requests that the Gateway gave up.
func (m *Model) Aborted(text string) int { return m.count(&m.aborted, text) }

// Hang leaves requests unanswered until the Gateway aborts them or release is called.
func (m *Model) Hang(text string) (release func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	released := make(chan struct{})
	m.holds[text] = released
	return sync.OnceFunc(func() { close(released) })
}

func (m *Model) count(list *[]string, text string) (n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, body := range *list {
		if strings.Contains(body, text) {
			n++
		}
	}
	return n
}

// record adds a request to a list, and returns what it has to wait for.
func (m *Model) record(list *[]string, body string) (holds []chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	*list = append(*list, body)
	for text, released := range m.holds {
		if strings.Contains(body, text) {
			holds = append(holds, released)
		}
	}
	return holds
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a request that was cut short still counts
	for _, released := range m.record(&m.requests, string(body)) {
		select {
		case <-released:
		case <-r.Context().Done():
			m.record(&m.aborted, string(body))
			return
		}
	}
	call, taken := m.steer(r.Context(), body)
	if !taken {
		call = reply(body)
	}
	delta, finish := Object{"role": "assistant", "content": words(body)}, "stop"
	if call != nil {
		delta, finish = Object{"role": "assistant", "tool_calls": []Object{call}}, "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, choice := range []Object{
		{"index": 0, "delta": delta}, {"index": 0, "delta": Object{}, "finish_reason": finish},
	} {
		fmt.Fprintf(w, "data: %s\n\n",
			encode(Object{"id": "mock", "object": "chat.completion.chunk", "model": "m", "choices": []Object{choice}}))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// Saying is a prompt to which the model replies with this text.
func Saying(text string) string { return "say-" + hex.EncodeToString([]byte(text)) + "." }

var saying = regexp.MustCompile(`say-((?:[0-9a-f]{2})+)\.`)

func words(body []byte) string {
	asked := saying.FindSubmatch(body)
	if asked == nil {
		return "Done."
	}
	text, _ := hex.DecodeString(string(asked[1])) // the pattern admits nothing else
	return string(text)
}

type chatRequest struct {
	Messages []struct {
		Role    string
		Content json.RawMessage
	}
	Tools []struct{ Function struct{ Name string } }
}

// reply calls the tool that the newest prompt asks for, unless a tool has answered since.
func reply(body []byte) (call Object) {
	var request chatRequest
	_ = json.Unmarshal(body, &request) // anything else gets the word
	var tool string
	var arguments Object
	for _, message := range request.Messages {
		id, token := cardID.FindSubmatch(message.Content), claimToken.FindSubmatch(message.Content)
		if message.Role == "tool" {
			arguments = nil
		} else if id != nil && token != nil {
			tool = "workboard_complete"
			arguments = Object{"id": string(id[1]), "token": string(token[1]), "summary": "Done by the mock model."}
		} else if task := delegation.FindSubmatch(message.Content); task != nil {
			tool, arguments = "sessions_spawn", Object{"task": string(task[1])}
		}
	}
	if arguments == nil {
		return nil
	}
	return toolCall(tool, arguments)
}

func toolCall(tool string, arguments Object) Object {
	return Object{
		"index":    0,
		"id":       "call" + rand.Text()[:12],
		"type":     "function",
		"function": Object{"name": tool, "arguments": encode(arguments)},
	}
}

func encode(value Object) string {
	text, _ := json.Marshal(value) // only strings, numbers and objects of them
	return string(text)
}
