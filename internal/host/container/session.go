package container

import (
	"cmp"
	"os"
	"strings"

	"github.com/remit/remit/internal/hostpath"
)

const attachmentsTarget = "/openclaw/attachments"

// session is what a session adds to its agent's plan.
type session struct {
	key string
	// subject is set for a session that holds something private. It then stands in the scope key,
	// whatever the scope.
	subject     string
	shared      bool   // it runs in the container that all agents share
	attachments string // the folder to mount, if any
}

func (p *Plan) session(key, skillSelections string) session {
	s := session{key: cmp.Or(strings.TrimSpace(key), "main"), shared: p.spec.Sandbox.Scope == sharedScope}
	if p.recipe.Attachments {
		folder := p.spec.State.Path("attachments/subagents", p.spec.AgentID, digest(s.key)[:32])
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			s.subject, s.attachments = s.key, hostpath.Canon(folder)
		}
	}
	if skillSelections != "" && p.recipe.LibrarySkills {
		s.subject, s.shared = s.key+":skills:"+digest(skillSelections), false
	}
	if s.shared {
		s.attachments = ""
	}
	return s
}
