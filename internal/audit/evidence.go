package audit

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/version"
)

func newEvidence(inst *openclaw.Installation) Evidence {
	evidence := Evidence{
		Time: time.Now().UTC().Truncate(time.Second), StateDir: inst.State.Dir, RemitVersion: version.Current().Version, OpenClawRelease: inst.Release.Version,
		NotSeen: []string{"overrides stored in single sessions; remit check reads those of a card's worker"},
	}
	evidence.Host, _ = os.Hostname()
	if inst.UnknownRelease != "" {
		evidence.OpenClawRelease = inst.UnknownRelease
		evidence.NotSeen = append(evidence.NotSeen,
			fmt.Sprintf("what is new in OpenClaw %s; the rules of %s were applied", inst.UnknownRelease, inst.Release.Version))
	}
	return evidence
}

// unseen records a limit of the review.
func (r *review) unseen(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.evidence.NotSeen, text) {
		r.evidence.NotSeen = append(r.evidence.NotSeen, text)
	}
}

// missed records something that the review needs and could not read.
func (r *review) missed(format string, args ...any) {
	r.evidence.Partial = true
	r.unseen(format, args...)
}
