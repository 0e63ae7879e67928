package facts

import (
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/rulefiles"
	"github.com/remit/remit/policy"
)

// Rules gives the built-in rules with the operator's own. Everything that judges gets them here.
func Rules(state statedir.State) *policy.Evaluator {
	return policy.New(rulefiles.Read(state)...)
}
