package enforce

import (
	"context"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/shell"
)

// maxReports bounds the tries to put one comment on a card.
const maxReports = 30

// unreported names the findings that the run's card lacks.
func (r *run) unreported() (names []string) {
	for _, found := range r.Run.Findings {
		if name := fmt.Sprintf("%.200q", found.What+" in "+found.Path); !r.reported[name] {
			names = append(names, name)
		}
	}
	return names
}

// reportPlanted may have to be tried again, since a Gateway that is starting does not listen yet.
func (r *run) reportPlanted(ctx context.Context) {
	names, card := r.unreported(), r.Run.CardID
	if !r.Untold {
		return
	}
	r.reports++
	r.inBackground(func() func(bool) {
		// Any agent can read a card, so the command does not name the state directory.
		err := r.comment(ctx, card, fmt.Sprintf(
			"remit: %s: this run left %s, which would run on the host. "+
				"Do not use Git in its workspace before you have read that. See %s.",
			runs.CodePlanted, strings.Join(names[:min(len(names), 5)], ", "), shell.Shell{}.Remit("runs", card)))
		return func(bool) {
			if err != nil && r.reports < maxReports {
				return
			}
			r.warn(err, "card %s could not be told of %s", card, runs.CodePlanted)
			for _, name := range names {
				r.reported[name] = true
			}
			r.Untold = false
			r.save()
		}
	})
}
