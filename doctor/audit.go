package doctor

import (
	"context"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/policy"
)

// Scope narrows an audit. The zero value is the whole installation.
type Scope struct {
	// Path keeps the holders of that path, of a folder above it, or of something inside it.
	Path string
	// Holder keeps one holder, given as kind:id.
	Holder string
}

// Review is what [Audit] found.
type Review struct {
	// Findings has the worst first. One that the installation's suppressions accept is not [policy.Finding.Open].
	Findings []policy.Finding `json:"findings"`
	Access   []Access         `json:"access"`
	// Partial is true when something that the review needs was out of reach, so that a holder may be missing.
	Partial bool `json:"partial"`
	// NotSeen says in words what the review could not look at.
	NotSeen []string `json:"notSeen"`
}

// Access is one way in which a holder reaches a host path.
type Access struct {
	Path     string `json:"path"` // canonical; the root for a holder that nothing confines
	Writable bool   `json:"writable"`
	// Except has the paths inside it that the grants keep from this entry.
	Except []string       `json:"except,omitempty"`
	Holder policy.Subject `json:"holder"`
	Via    string         `json:"via"` // in words
	// Route leads from the holder to one that has the path directly. A direct entry has none.
	Route []Step `json:"route,omitempty"`
}

// Step is one holder putting work to another.
type Step struct {
	From policy.Subject `json:"from"`
	To   policy.Subject `json:"to"`
	By   string         `json:"by"` // the tool or setting
}

// Audit reviews who can reach which host path, as remit audit does. It changes nothing. Only a [Scope] that names
// a path or a holder is sure to list every route.
func Audit(ctx context.Context, options Options, scope Scope) (Review, error) {
	result, err := audit.Review(ctx, audit.Options{Location: locationOf(options), Path: scope.Path, Holder: scope.Holder})
	if err != nil {
		return Review{}, err
	}
	review := Review{
		Findings: result.Findings, Access: make([]Access, len(result.Access)),
		Partial: result.Evidence.Partial, NotSeen: result.Evidence.NotSeen,
	}
	for i, found := range result.Access {
		access := Access{
			Path: found.Path, Writable: found.Writable, Except: found.Except, Holder: found.Holder, Via: found.Via,
		}
		for _, step := range found.Route {
			access.Route = append(access.Route, Step{From: step.From, To: step.To, By: step.By})
		}
		review.Access[i] = access
	}
	return review, nil
}
