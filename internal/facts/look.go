// Package facts gathers what the policy is asked about. It decides nothing and changes nothing. Start with [NewLook].
package facts

import (
	"context"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Look is one look at an installation. It gathers each agent's and each folder's facts once, so
// make a new one whenever they may have changed. It is not for concurrent use.
type Look struct {
	*Paths
	Agents     *Agents
	Guard      *Guard
	Places     *Places
	Checkouts  *Checkouts
	Containers *Containers
	Approvals  *Approvals
	Grants     *Grants

	inst           *openclaw.Installation
	options        Options
	defaultFolders memo[struct{}, map[string]string]
	system         memo[struct{}, input.SystemFolders]
}

// Options says what a look cannot find in the installation itself.
type Options struct {
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// RuleFiles names the operator's own rules, which no worker may write.
	RuleFiles []string
	// Model is the provider/model of the run, when that is not the agent's own.
	Model string
	// Admitted has the ids of the containers with which a run in progress was allowed to begin.
	Admitted []string
	// Running is true for a run that has been let in. Its calls are held to the grants, and its card no longer is.
	Running bool
}

// NewLook begins a look. Nothing is read until it is asked for.
func NewLook(inst *openclaw.Installation, options Options) (*Look, error) {
	pathMap, err := inst.PathMap(options.PathMap)
	if err != nil {
		return nil, err
	}
	return newLook(inst, &Paths{PathMap: pathMap, workDir: inst.State.WorkDir}, connect(inst), options), nil
}

func newLook(inst *openclaw.Installation, paths *Paths, engines engines, options Options) *Look {
	l := &Look{Paths: paths, inst: inst, options: options}
	l.Agents = &Agents{inst: inst, paths: paths, model: options.Model}
	l.Checkouts = &Checkouts{inst: inst}
	l.Containers = newContainers(inst, paths, engines, options.Admitted)
	l.Grants = &Grants{look: l}
	l.Approvals = &Approvals{inst: inst, paths: paths, agents: l.Agents, grants: l.Grants, running: options.Running}
	l.Guard = &Guard{look: l, resolver: &paths.resolver}
	l.Places = &Places{look: l}
	return l
}

// Close ends the connections to the engines.
func (l *Look) Close() { l.Containers.engines.close() }

// Rest closes the connections to the engines and the installation's databases. The look keeps what it has gathered,
// and opens them again if it needs more.
func (l *Look) Rest() {
	l.Close()
	_ = l.inst.Close() // nothing was written
}

// Fork gives a look for another goroutine. It asks the same engines, whose answers are shared, so call
// done in place of its Close.
func (l *Look) Fork() (fork *Look, done func()) {
	inst := l.inst.Reopen()
	fork = newLook(inst, &Paths{PathMap: l.PathMap, workDir: l.workDir}, l.Containers.engines, l.options)
	return fork, func() { inst.Close() }
}

// Installation gives the facts that all the cards of one caller share.
func (l *Look) Installation(caller Caller) input.Gate {
	in := input.Gate{
		Version:   input.GateVersion,
		Shell:     l.inst.State.Shell(),
		Config:    releaseFacts(l.inst),
		Caller:    input.Caller{Kind: caller.Kind, Agent: caller.Agent},
		Engine:    unaskedEngine(l.inst),
		Container: input.Container{State: "unasked"},
	}
	if l.inst.ConfigErr != nil {
		in.Config.Problem = l.inst.ConfigErr.Problem()
		return in
	}
	in.Caller, in.Host = l.Agents.callerFacts(caller), l.Guard.Host()
	return in
}

// AddCard adds the facts of a card and of its worker, whose agent it gives if there is one.
func (l *Look) AddCard(ctx context.Context, in *input.Gate, card board.WorkOrder) (config.Agent, bool) {
	in.Card = l.cardFacts(card)
	in.Card.Approval = l.Approvals.facts(ctx, card)
	in.Grants = l.Grants.ofCard(card, in.Card.Workspace)
	if card.Workspace == nil {
		in.Card.Workspace.BoardDefault = l.defaultFolders.get(struct{}{}, func() map[string]string {
			return defaultFolders(ctx, l.inst.State)
		})[card.Board]
	}
	in.Session.Key = ident.WorkerSessionKey(card.AgentID, card.Board, card.ID)
	agent, found := l.Agents.Of(card)
	if found {
		l.Agents.addWorkerFacts(ctx, in, agent)
		in.Config.Ambient = l.Agents.ambient(card, agent, in.Caller)
	}
	return agent, found
}

// AddFolder adds the facts of the folder to which a worker is confined.
func (l *Look) AddFolder(in *input.Gate, folder string) {
	in.Git, in.Exposure = l.Checkouts.At(folder), l.Guard.Exposure(folder, in.Sandbox.Binds)
}
