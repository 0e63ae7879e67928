package enforce

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Session is one run in one of an agent's sessions. It has a card only if its key or its run's id names one.
type Session struct {
	Key     string
	RunID   string
	AgentID string // the key's agent if empty
	Model   string // as provider/model, if it is known
	Caller  string // who started it: an operator's scope, or "unknown"
	SentBy  string // the key of the session whose message began it, if OpenClaw says so
	Trigger string // OpenClaw's word for what began it, such as user or cron
	Job     string // the id of its scheduled job
}

var workerKey = regexp.MustCompile(`(?i)(^|:)subagent:workboard-`)

// namesCard goes by the form alone, so that a worker whose card is gone is not taken for a chat.
func (s Session) namesCard() bool {
	_, _, dispatched := s.dispatch()
	return dispatched || workerKey.MatchString(strings.TrimSpace(s.Key))
}

// kind is that of [input.Access].
func (s Session) kind(cfg *config.Config) string {
	_, rest := s.splitKey()
	switch {
	case s.namesCard() || strings.HasPrefix(rest, "subagent:"):
		return "worker"
	case cfg.IsMainSession(rest):
		return "main"
	}
	return "chat"
}

// splitKey gives the key's agent, which may be absent, and the rest, in lower case.
func (s Session) splitKey() (agent, rest string) {
	rest = strings.ToLower(strings.TrimSpace(s.Key))
	if scoped, ok := strings.CutPrefix(rest, "agent:"); ok {
		agent, rest, _ = strings.Cut(scoped, ":")
	}
	return agent, rest
}

func (s Session) agent() string {
	agent, _ := s.splitKey()
	return cmp.Or(s.AgentID, agent)
}

// isOf reports whether the session names this agent, and no other.
func (s Session) isOf(agent string) bool {
	inKey, _ := s.splitKey()
	agent = ident.NormalizeAgentID(agent)
	return s.agent() != "" && ident.NormalizeAgentID(s.agent()) == agent &&
		(inKey == "" || ident.NormalizeAgentID(inKey) == agent)
}

// dispatch reads a run id of the form workboard:<card>:<ms>. A card's id may hold colons.
func (s Session) dispatch() (cardID string, at int64, ok bool) {
	rest, ok := strings.CutPrefix(s.RunID, "workboard:")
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
