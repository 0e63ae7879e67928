package container

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const (
	maxNameLength = 63
	sharedScope   = "shared"
)

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (p *Plan) scopeKey(s session) string {
	sessionKey := s.key
	switch {
	case s.subject != "":
		return "agent:" + p.spec.AgentID + ":required-session:" + digest(s.subject)[:32] + p.scopeSuffix
	case p.spec.Sandbox.Scope == sharedScope:
		return sharedScope
	case p.spec.Sandbox.Scope == "session":
		return sessionKey + p.scopeSuffix
	case p.recipe.WorkspaceScoped:
		return "agent:" + p.spec.AgentID + p.scopeSuffix
	}
	// The older recipe knows the agent only from the key.
	if parts := strings.SplitN(strings.ToLower(sessionKey), ":", 3); len(parts) == 3 && parts[0] == "agent" {
		return "agent:" + parts[1]
	}
	return "agent:main"
}

// slug is a scope key as a file name.
func (p *Plan) slug(scopeKey string) string {
	if p.recipe.WorkspaceScoped && scopeKey != sharedScope {
		return "workspace-" + digest(scopeKey)[:32]
	}
	words := strings.FieldsFunc(strings.ToLower(scopeKey), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_' && r != '-'
	})
	readable := cut(strings.Trim(strings.Join(words, "-"), "-"), 32)
	return cmp.Or(readable, "session") + "-" + digest(scopeKey)[:8]
}

func (p *Plan) name(slug string, shared bool) string {
	prefix := p.spec.Sandbox.Docker.ContainerPrefix
	if p.onPodman() {
		prefix += "podman-"
	}
	if shared {
		slug = sharedScope
	}
	full := prefix + slug
	if len(full) <= maxNameLength || !p.recipe.WorkspaceScoped {
		return cut(full, maxNameLength)
	}
	suffix := "-" + digest(full)[:12]
	if shared {
		return cut(full, maxNameLength-len(suffix)) + suffix
	}
	suffix = "-" + slug + suffix
	return cut(prefix, maxNameLength-len(suffix)) + suffix
}

func cut(text string, length int) string { return text[:min(len(text), length)] }
