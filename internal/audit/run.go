package audit

import (
	"cmp"
	"context"
	"time"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/policy"
)

// Options says which installation to review.
type Options struct {
	statedir.Location
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// OpenClawVersion reviews by the rules of that release, in place of the one that the state names.
	OpenClawVersion string
	// Path narrows the review to the holders of that path, of a folder above it or of something inside it.
	Path string
	// Holder narrows the review to one holder, given as kind:id.
	Holder string
	// UsedSince is when the period for unused access begins; 30 days ago if it is zero.
	UsedSince time.Time
	// Baseline is an earlier report to compare with, or nil.
	Baseline *Baseline
}

// review is one look at an installation.
type review struct {
	inst    *openclaw.Installation
	look    *facts.Look
	rules   *policy.Evaluator
	pathMap hostpath.Map
	cards   []board.WorkOrder
	facts   input.Audit
	// enforcedFacts has the grants, whether or not they count.
	enforcedFacts input.Audit
	names         map[policy.Subject]string
	evidence      Evidence
	plugin        status.Status
	approvals     map[string]string // their states, by card
}

// Run reviews an installation. What is damaged or out of reach is a finding or is named in
// [Evidence.NotSeen]; an error means that there is no installation, or that the policy did not run.
func Run(ctx context.Context, options Options) (Result, error) {
	policy.Prepare("audit.reach", "audit.findings")
	r, err := open(ctx, options)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	if err := r.gather(ctx, options); err != nil {
		return Result{}, err
	}
	nodes, err := r.nodes(ctx, r.facts)
	enforced := nodes
	if err == nil && r.evidence.unenforced() {
		enforced, err = r.nodes(ctx, r.enforcedFacts)
	}
	if err == nil && options.Baseline != nil {
		err = r.compare(ctx, options.Baseline, nodes, enforced)
	}
	if err != nil {
		return Result{}, err
	}
	routes := graph.New(r.evidence.onlyHolder(nodes), r.evidence.Path)
	access := r.mapAccess(routes)
	r.facts.Escalations = escalations(routes)
	found, err := r.rules.Audit(ctx, r.facts)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		Version:  ResultVersion,
		Evidence: r.evidence,
		Findings: r.findings(found),
		Access:   access,
		Graph:    routes.Saved(),
		Plugin:   r.plugin,
		Notes:    r.inst.Notes,
	}
	if r.evidence.unenforced() {
		agents := graph.New(ofAgents(r.evidence.onlyHolder(enforced)), r.evidence.Path)
		result.IfEnforced = &Map{agents.Direct(), agents.Saved()}
	}
	result.keepFindings(func(Finding) bool { return true }) // only the steps that were asked about have been followed
	return result, nil
}

// open begins a review, which the caller closes.
func open(ctx context.Context, options Options) (*review, error) {
	inst, err := openclaw.Open(ctx, options.Location, options.OpenClawVersion)
	if err != nil {
		return nil, err
	}
	rules := facts.Rules(inst.State)
	look, err := facts.NewLook(inst, facts.Options{PathMap: options.PathMap, RuleFiles: rules.Sources()})
	if err != nil {
		inst.Close()
		return nil, err
	}
	return &review{inst: inst, pathMap: look.PathMap, look: look, rules: rules, evidence: newEvidence(inst)}, nil
}

func (r *review) close() {
	r.look.Close()
	r.inst.Close()
}

func (r *review) gather(ctx context.Context, options Options) (err error) {
	// The engine keeps its answers, so it can work on them while the cards are read.
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		for _, engine := range r.look.Containers.Engines() {
			_, _ = engine.List(ctx)
			_, _ = engine.Version(ctx)
		}
	}()

	if options.Path != "" {
		r.evidence.Path = r.look.Canon(hostpath.FromHome(options.Path, r.inst.State.UserHome))
	}
	r.gatherHolders(ctx)
	r.gatherWorktrees()
	r.gatherRuns(ctx, options.UsedSince)
	r.evidence.PolicyDigest, r.evidence.ConfigDigest = r.rules.Digest(), configDigest(r.inst.Config, r.facts.Agents)
	r.gatherPlugin(ctx)
	r.gatherGaps(ctx, options.PathMap)
	<-asked
	r.gatherContainers(ctx)
	r.gatherNames()
	r.settleGrants(options.Baseline)
	r.evidence.Holder, err = r.evidence.holderNamed(options.Holder, r.names)
	return err
}

// gatherHolders gathers all that the reach of the agents rests on. It asks no Gateway and no engine.
func (r *review) gatherHolders(ctx context.Context) {
	state := r.inst.State
	r.facts = input.Audit{
		Version: input.AuditVersion,
		Shell:   state.Shell(),
		Config: input.AuditConfig{
			Path: state.ConfigPath, StateDir: r.look.Canon(state.Dir), Release: r.inst.Release.Version,
		},
	}
	r.gatherAgents()
	r.gatherApprovals(ctx)
	r.gatherBoard(ctx)
	r.facts.Config.Workboard = r.workboardState()
	r.gatherReach(ctx)
	r.gatherGrants()
}
