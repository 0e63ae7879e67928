package audit

import (
	"cmp"
	"context"
	"strings"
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
	inst      *openclaw.Installation
	look      *facts.Look
	rules     *policy.Evaluator
	pathMap   hostpath.Map
	cards     []board.WorkOrder
	facts     input.Audit
	names     map[policy.Subject]string
	evidence  Evidence
	plugin    status.Status
	approvals map[string]string // their states, by card
}

// Run reviews an installation. What is damaged or out of reach is a finding or is named in
// [Evidence.NotSeen]; an error means that there is no installation, or that the policy did not run.
func Run(ctx context.Context, options Options) (Result, error) {
	r, err := open(ctx, options)
	if err != nil {
		return Result{}, err
	}
	defer r.close()
	nodes, err := r.nodes(ctx)
	if err == nil && options.Baseline != nil {
		err = r.compare(ctx, options.Baseline, nodes)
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
	result.narrow()
	return result, nil
}

// open gathers the facts of a review, which the caller closes.
func open(ctx context.Context, options Options) (*review, error) {
	policy.Prepare("audit.reach", "audit.findings")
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
	r := &review{inst: inst, pathMap: look.PathMap, look: look, rules: rules}
	r.gather(ctx, options)
	r.evidence.Holder, err = r.holderNamed(options.Holder)
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *review) close() {
	r.look.Close()
	r.inst.Close()
}

func (r *review) gather(ctx context.Context, options Options) {
	// The engine keeps its answers, so it can work on them while the cards are read.
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		for _, engine := range r.look.Containers.Engines() {
			_, _ = engine.List(ctx)
			_, _ = engine.Version(ctx)
		}
	}()

	state := r.inst.State
	r.evidence = newEvidence(r.inst)
	if path := options.Path; path != "" {
		if path == "~" || strings.HasPrefix(path, "~/") {
			path = state.UserHome + path[1:]
		}
		r.evidence.Path = r.look.Canon(path)
	}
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
	r.gatherWorktrees()
	r.gatherReach(ctx)
	r.gatherRuns(ctx, options.UsedSince)
	r.evidence.PolicyDigest, r.evidence.ConfigDigest = r.rules.Digest(), configDigest(r.inst.Config, r.facts.Agents)
	r.gatherPlugin(ctx)
	r.gatherGaps(ctx, options.PathMap)
	<-asked
	r.gatherContainers(ctx)
	r.gatherNames()
}
