package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/version"
)

func newEvidence(inst *openclaw.Installation) Evidence {
	evidence := Evidence{
		Time: time.Now().UTC().Truncate(time.Second), StateDir: inst.State.Dir, RemitVersion: version.Current().Version,
		OpenClawRelease: inst.Release.Version,
		Home:            filepath.ToSlash(inst.State.UserHome), Proposed: inst.State.Proposed, Routes: AllRoutes,
		NotSeen: []string{},
	}
	evidence.Host, _ = os.Hostname()
	if inst.UnknownRelease != "" {
		evidence.OpenClawRelease = inst.UnknownRelease
		evidence.NotSeen = append(evidence.NotSeen,
			fmt.Sprintf("what is new in OpenClaw %s; the rules of %s were applied", inst.UnknownRelease, inst.Release.Version))
	}
	if others := strings.Join(inst.OtherReleases, ", "); others != "" {
		evidence.NotSeen = append(evidence.NotSeen,
			fmt.Sprintf("which release runs; the rules of %s were applied, but the state fits %s as well",
				inst.Release.Version, others))
	}
	if !inst.Release.WorkspaceAuthority {
		evidence.NotSeen = append(evidence.NotSeen,
			fmt.Sprintf("any limit on a card's worker but its agent's: OpenClaw %s has no workspace authority",
				inst.Release.Version))
	}
	return evidence
}

// unseen records a limit of the review.
func (e *Evidence) unseen(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(e.NotSeen, text) {
		e.NotSeen = append(e.NotSeen, text)
	}
}

// missed records something that the review needs and could not read.
func (e *Evidence) missed(format string, args ...any) {
	e.Partial = true
	e.unseen(format, args...)
}

func (r *review) unseen(format string, args ...any) { r.evidence.unseen(format, args...) }

func (r *review) missed(format string, args ...any) { r.evidence.missed(format, args...) }
