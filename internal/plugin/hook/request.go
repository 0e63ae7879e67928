package hook

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
)

const (
	// A new key does not change the version.
	wireVersion     = 1
	maxRequestBytes = 1 << 20

	askPrepare = "prepare"
	askRun     = "run"
	askStatus  = "status"
	askTools   = "tools"
	askCall    = "call"
	askCalled  = "called"
	askWitness = "witness"
	askEnd     = "end"
	askExpect  = "expect"
	askTicket  = "ticket"
	askFiles   = "files"
	askDiscard = "discard"
)

// request is what the plugin writes to `remit plugin hook`.
type request struct {
	Version  int          `json:"version"`
	Ask      string       `json:"ask"`
	Mode     string       `json:"mode"`
	StateDir string       `json:"stateDir"`
	PathMap  []string     `json:"pathMap"`
	Run      sender       `json:"run"`
	ID       int          `json:"id"`
	Gateway  string       `json:"gateway"` // the same for as long as its process lives
	Call     enforce.Call `json:"call"`
	// Dispatching is true when a dispatch asks for the sandbox, and so hears of a refusal.
	Dispatching bool `json:"dispatching"`
	// Probe is true when a status is to say whether a sandbox starts.
	Probe   bool              `json:"probe"`
	Sandbox enforce.Sandboxed `json:"sandbox"`
	Command enforce.Command   `json:"command"`
}

// sender is the run that a request is about.
type sender struct {
	SessionKey    string `json:"sessionKey"`
	RunID         string `json:"runId"`
	AgentID       string `json:"agentId"`
	Provider      string `json:"modelProviderId"`
	Model         string `json:"modelId"`
	SenderIsOwner bool   `json:"senderIsOwner"`
	SentBy        string `json:"sentBy"` // the session whose message began the run
	Trigger       string `json:"trigger"`
	Job           string `json:"jobId"`
	Connection    struct {
		Scopes    []string `json:"scopes"`
		Synthetic bool     `json:"synthetic"` // made up by the Gateway for work of its own
	} `json:"connection"`
}

func (r request) checkVersion(where statedir.Location) error {
	if r.Version != wireVersion {
		return fmt.Errorf("the plugin's request has version %d and this remit knows %d; run %s",
			r.Version, wireVersion, where.Shell().Remit("plugin install"))
	}
	return nil
}

// settings uses the location if the request names no state directory.
func (r request) settings(where statedir.Location) enforce.Settings {
	if r.StateDir != "" {
		where.StateDir, where.Profile = r.StateDir, ""
	}
	settings := enforce.Settings{Where: where, Mode: record.ModeEnforce, PathMap: r.PathMap, Gateway: r.Gateway}
	if r.Mode == record.ModeObserve {
		settings.Mode = record.ModeObserve
	}
	return settings
}

func (r request) session() enforce.Session {
	run := r.Run
	if r.Ask == askPrepare {
		run.SenderIsOwner = true // only a run says, so an admin's scope is believed until then
	}
	return enforce.Session{
		Key: run.SessionKey, RunID: run.RunID, AgentID: run.AgentID, Model: run.model(), Caller: run.caller(),
		SentBy: run.SentBy, Trigger: run.Trigger, Job: run.job(),
	}
}

// caller names who dispatched. The scopes reach the hook through the async context, which work
// can inherit from another request. The owner flag travels with the run itself, so an admin scope
// that it contradicts is someone else's.
func (r sender) caller() string {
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

var sessionOfAJob = regexp.MustCompile(`^agent:[^:]+:cron:([^:]+)`)

// job falls back on the session's key, since OpenClaw's own runtime does not tell the hook of the job.
func (r sender) job() string {
	found := sessionOfAJob.FindStringSubmatch(r.SessionKey)
	if r.Job == "" && r.Trigger == "cron" && found != nil {
		return found[1]
	}
	return r.Job
}

func (r sender) model() string {
	if r.Provider == "" || r.Model == "" {
		return ""
	}
	return r.Provider + "/" + r.Model
}
