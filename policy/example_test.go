package policy_test

import (
	"context"
	"fmt"
	"log"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// A card that was saved for one folder gains nothing from an admin who dispatches it.
func ExampleEvaluator_Decide() {
	in := input.Gate{
		Version: input.GateVersion,
		Caller:  input.Caller{Kind: "operator.admin"},
		Agent:   input.Agent{ID: "docs", Listed: true, Workspace: "/srv/docs"},
		Card: input.Card{
			Workspace: input.Workspace{Kind: "dir", Source: "/srv/billing", Absolute: true, Path: "/srv/billing"},
			Authority: input.StoredAuthority{Kind: "restricted", Roots: []string{"/srv/docs"}, Writable: true},
		},
	}
	decision, err := policy.New().Decide(context.Background(), in)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Allow, decision.Authority.Roots)
	fmt.Println(decision.Reasons[0].Code+":", decision.Reasons[0].Message)
	// Output:
	// false [/srv/docs]
	// path.outside: /srv/billing is outside the authority (/srv/docs)
}
