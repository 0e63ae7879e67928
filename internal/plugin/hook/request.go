package hook

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/store/record"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// An installed plugin outlives the binary that wrote it, so every version stays answerable.
	// A new key does not change the version.
	hookVersion     = 1
	maxRequestBytes = 1 << 20

	askPrepare = "prepare"
	askRun     = "run"
	askStatus  = "status"
	askCall    = "call"
	askCalled  = "called"
	askEnd     = "end"
)

// Request is what index.js writes to `remit plugin hook`.
type Request struct {
	Version  int      `json:"version"`
	Ask      string   `json:"ask"`
	Mode     string   `json:"mode"`
	StateDir string   `json:"stateDir"`
	PathMap  []string `json:"pathMap"`
	Run      hookRun  `json:"run"`
	// The rest is sent only to [Serve].
	ID      int      `json:"id"`
	Gateway string   `json:"gateway"` // the same for as long as its process lives
	Call    hookCall `json:"call"`
	// Dispatching is true when a dispatch asks for the sandbox, and so hears of a refusal.
	Dispatching bool `json:"dispatching"`
}

// hookCall is a tool call, with only the parameters that name something.
type hookCall struct {
	Tool     string            `json:"tool"`
	Kind     string            `json:"kind"`
	Params   map[string]string `json:"params"` // a list has commas between its items
	Paths    []string          `json:"paths"`
	Texts    []string          `json:"texts"` // the digests of a Workboard tool's texts
	Children []hookChild       `json:"children"`
}

// hookChild is one of the cards into which a call would split another.
type hookChild struct {
	board.ChildKey
	AgentID string `json:"agentId"`
}

func (c hookCall) text(name string) string { return strings.TrimSpace(c.Params[name]) }

// Answer is what index.js reads back.
type Answer struct {
	Version  int      `json:"version"`
	Allow    bool     `json:"allow"`              // the verdict, whatever the mode
	Message  string   `json:"message,omitempty"`  // fit for anyone to read
	Policy   string   `json:"policy"`             // the digest
	Problems []string `json:"problems,omitempty"` // for the Gateway's log
	ID       int      `json:"id,omitzero"`        // the request's; 0 for news that nobody asked for
	Stopped  string   `json:"stopped,omitempty"`  // a session whose processes are to be ended
}

type hookRun struct {
	SessionKey    string `json:"sessionKey"`
	RunID         string `json:"runId"`
	AgentID       string `json:"agentId"`
	Provider      string `json:"modelProviderId"`
	Model         string `json:"modelId"`
	SenderIsOwner bool   `json:"senderIsOwner"`
	Connection    struct {
		Scopes    []string `json:"scopes"`
		Synthetic bool     `json:"synthetic"` // made up by the Gateway for work of its own
	} `json:"connection"`
}

// ReadRequest reads one request.
func ReadRequest(r io.Reader) (Request, error) {
	var request Request
	if err := json.UnmarshalDecode(jsontext.NewDecoder(io.LimitReader(r, maxRequestBytes), openclaw.LenientJSON),
		&request, openclaw.LenientJSON); err != nil {
		return Request{}, fmt.Errorf("the plugin's request is not JSON of the known form and at most 1 MiB: %w", err)
	}
	return request, request.check(askRun, askStatus)
}

func (r Request) check(known ...string) error {
	if r.Version != hookVersion {
		return fmt.Errorf("the plugin's request has version %d and this remit knows %d; run remit plugin install",
			r.Version, hookVersion)
	}
	if !slices.Contains(known, r.Ask) {
		return fmt.Errorf("the plugin asks for %q, which this remit does not know; run remit plugin install", r.Ask)
	}
	return nil
}

func (r Request) location(where openclaw.Location) openclaw.Location {
	if r.StateDir != "" {
		where.StateDir, where.Profile = r.StateDir, ""
	}
	return where
}

func (r Request) mode() string {
	if r.Mode == record.ModeObserve {
		return record.ModeObserve
	}
	return record.ModeEnforce
}

// caller names who dispatched. The scopes reach the hook through the async context, which work
// can inherit from another request. The owner flag travels with the run itself, so an admin scope
// that it contradicts is someone else's.
func (r hookRun) caller() string {
	admin := slices.Contains(r.Connection.Scopes, gateway.Admin)
	switch {
	case r.Connection.Synthetic:
	case admin && r.SenderIsOwner:
		return gateway.Admin
	case !admin && slices.Contains(r.Connection.Scopes, gateway.Write):
		return gateway.Write
	}
	return "unknown"
}

func (r hookRun) model() string {
	if r.Provider == "" || r.Model == "" {
		return ""
	}
	return r.Provider + "/" + r.Model
}

// session splits the key into its agent, which may be absent, and the rest, in lower case.
func (r hookRun) session() (agent, rest string) {
	rest = strings.ToLower(strings.TrimSpace(r.SessionKey))
	if scoped, ok := strings.CutPrefix(rest, "agent:"); ok {
		agent, rest, _ = strings.Cut(scoped, ":")
	}
	return agent, rest
}

func (r hookRun) agent() string {
	agent, _ := r.session()
	return cmp.Or(r.AgentID, agent)
}

// isOf reports whether the run names this agent, and no other.
func (r hookRun) isOf(agent string) bool {
	inKey, _ := r.session()
	agent = openclaw.NormalizeAgentID(agent)
	return r.agent() != "" && openclaw.NormalizeAgentID(r.agent()) == agent &&
		(inKey == "" || openclaw.NormalizeAgentID(inKey) == agent)
}

// dispatch reads a run id of the form workboard:<card>:<ms>. A card's id may hold colons.
func (r hookRun) dispatch() (cardID string, at int64, ok bool) {
	rest, ok := strings.CutPrefix(r.RunID, "workboard:")
	if !ok {
		return "", 0, false
	}
	if i := strings.LastIndex(rest, ":"); i >= 0 {
		if at, err := strconv.ParseInt(rest[i+1:], 10, 64); err == nil {
			return rest[:i], at, true
		}
	}
	return rest, 0, true
}
