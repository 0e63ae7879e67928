package gatekeeper

import (
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// The gate's rules come in parts, and data.remit.gate.decision joins them. Asking each part by itself, with only the
// facts that it reads, lets many cards share an answer. A test holds each part's rules to its type of facts.
var (
	aboutCaller    = policy.NewQuestion[callerFacts, policy.Authority]("gate.standing.caller_authority")
	aboutCard      = policy.NewQuestion[cardFacts, cardAnswer]("gate.card.answer")
	aboutStanding  = policy.NewQuestion[standingFacts, standingAnswer]("gate.standing.answer")
	aboutDispatch  = policy.NewQuestion[dispatchFacts, answer]("gate.dispatch.answer")
	aboutWorker    = policy.NewQuestion[workerFacts, workerAnswer]("gate.worker.answer")
	aboutKernel    = policy.NewQuestion[kernelFacts, answer]("gate.kernel.answer")
	aboutFolder    = policy.NewQuestion[folderFacts, folderAnswer]("gate.folder.answer")
	aboutGrants    = policy.NewQuestion[grantsFacts, answer]("gate.grants.answer")
	aboutApproval  = policy.NewQuestion[approvalFacts, answer]("gate.approval.answer")
	aboutEngine    = policy.NewQuestion[engineFacts, answer]("gate.engine.answer")
	aboutContainer = policy.NewQuestion[containerFacts, answer]("gate.container.answer")
)

// Prepare compiles the parts that most verdicts need, while their facts are gathered.
func Prepare() {
	policy.Prepare(
		aboutWorker.Name, aboutFolder.Name, aboutStanding.Name, aboutCard.Name, aboutEngine.Name, aboutCaller.Name,
	)
}

// answer is what one part found.
type answer struct {
	Deny []reason `json:"deny"`
	Warn []reason `json:"warn"`
	// Stages are those that the card has reached by it.
	Stages []string `json:"stages"`
}

type reason struct {
	policy.Reason
	Step int `json:"step"`
}

type cardAnswer struct {
	answer
	Target string `json:"target"`
}

type standingAnswer struct {
	answer
	Derived struct {
		needs
		Authority policy.Authority `json:"authority"`
	} `json:"derived"`
}

// needs is what a card's authority asks of its worker.
type needs struct {
	Unrestricted     bool `json:"unrestricted"`
	NeedsConfinement bool `json:"needsConfinement"`
	NeedsAgent       bool `json:"needsAgent"`
}

type workerAnswer struct {
	answer
	Derived confinement `json:"derived"`
}

type folderAnswer struct {
	answer
	Cwd string `json:"cwd"`
}

// derived is what the first parts work out for the folder's part and the operator's rules.
type derived struct {
	confinement
	Authority wholeAuthority `json:"authority"`
	Target    string         `json:"target"`
}

// wholeAuthority has all its keys in JSON, even when it is unrestricted.
type wholeAuthority policy.Authority

type confinement struct {
	Confined   bool `json:"confined"`
	Unconfined bool `json:"unconfined"`
	Sandboxed  bool `json:"sandboxed"`
	Kernel     bool `json:"kernel"`
}

type agentName struct {
	ID              string `json:"id"`
	Workspace       string `json:"workspace"`
	WorkspaceLinked bool   `json:"workspaceLinked"`
}

func nameOf(agent input.Agent) agentName {
	return agentName{agent.ID, agent.Workspace, agent.WorkspaceLinked}
}
