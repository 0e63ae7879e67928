package gatekeeper

import (
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/policy"
)

// Options describes the dispatch that is being judged.
type Options struct {
	Caller facts.Caller
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// Rules spares reading and compiling the operator's rules again.
	Rules *policy.Evaluator
	// Model is the provider/model of the run, when that is not the agent's own.
	Model string
	// Starting is true inside the Gateway, where OpenClaw has already made the worker's container.
	Starting bool
	// Admitted are the [Verdict.Containers] with which a run in progress was allowed to begin.
	Admitted []string
	// Running is true for a run that has been let in.
	Running bool
}
