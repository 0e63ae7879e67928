package facts

import (
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

// Editor gives what all the edits of one caller share, and the paths by which they are judged.
// It needs no database and no engine.
func Editor(inst *openclaw.Installation, caller Caller) (input.Edit, *Paths) {
	paths := &Paths{workDir: inst.State.WorkDir}
	if inst.ConfigErr != nil {
		named := input.Caller{Kind: caller.Kind, Agent: caller.Agent}
		return input.Edit{Caller: named, ConfigProblem: inst.ConfigErr.Error()}, paths
	}
	agents := &Agents{inst: inst, paths: paths}
	return input.Edit{Caller: agents.callerFacts(caller)}, paths
}
