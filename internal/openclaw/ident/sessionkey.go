package ident

import (
	"cmp"
	"regexp"
	"strings"
)

// WorkerSessionKey returns the session in which a card's worker runs. The agent is as stored
// on the card, and may be empty; its case is kept, as is that of the board and the card.
func WorkerSessionKey(agentID, boardID, cardID string) string {
	key := "subagent:workboard-" + keyPart(boardID, "default") + "-" + keyPart(cardID, "card")
	if agentID == "" {
		return key
	}
	return "agent:" + keyPart(agentID, "agent") + ":" + key
}

// StoredSessionKey spells a session key as the Gateway stores and runs it: in lower case, with its agent.
func StoredSessionKey(agentID, sessionKey string) string {
	key := Fold(sessionKey)
	if !strings.HasPrefix(key, "agent:") {
		return "agent:" + agentID + ":" + key
	}
	return key
}

// SessionAgent gives the agent that a session key names, or "".
func SessionAgent(sessionKey string) string {
	if parts := strings.SplitN(sessionKey, ":", 3); len(parts) == 3 && parts[0] == "agent" {
		return parts[1]
	}
	return ""
}

var notInKeyPart = regexp.MustCompile(`[^A-Za-z0-9_]+`)

func keyPart(text, fallback string) string {
	const longest = 96
	part := cmp.Or(strings.Trim(notInKeyPart.ReplaceAllString(text, "-"), "-"), fallback)
	return part[:min(len(part), longest)]
}
