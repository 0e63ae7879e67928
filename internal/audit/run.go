package audit

import (
	"cmp"
	"context"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

// Options says which installation to review.
type Options struct {
	// StateDir or Profile overrides the environment.
	StateDir, Profile string
	// Environ holds KEY=value pairs in place of the process's environment, unless it is nil.
	Environ []string
	// WorkDir is where relative paths start, in place of the process's working directory.
	WorkDir string
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// Path narrows the review to the holders of that path, of a folder above it or of something inside it.
	Path string
}

// review is one look at an installation.
type review struct {
	inst     *openclaw.Installation
	judge    *judge.Judge
	pathMap  hostpath.Map
	places   *places
	cards    []workboard.Placement
	facts    policy.AuditInput
	evidence Evidence
}

// Run reviews an installation. What is damaged or out of reach is a finding or is named in
// [Evidence.NotSeen]; an error means that there is no installation, or that the policy did not run.
func Run(ctx context.Context, options Options) (Result, error) {
	inst, err := openclaw.Open(ctx, openclaw.Location{
		StateDir: options.StateDir, Profile: options.Profile, Environ: options.Environ, WorkDir: options.WorkDir,
	}, "")
	if err != nil {
		return Result{}, err
	}
	defer inst.Close()
	rules := judge.Rules(inst.State)
	pathMap, err := judge.PathMap(inst, options.PathMap)
	if err != nil {
		return Result{}, err
	}
	r := &review{inst: inst, pathMap: pathMap, judge: judge.New(inst, rules, judge.Options{PathMap: pathMap})}
	defer r.judge.Close()
	r.gather(ctx, options.Path, rules)

	found, err := rules.Audit(ctx, r.facts)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return Result{}, err
	}
	result := Result{Version: ResultVersion, Evidence: r.evidence, Findings: r.named(found), Access: r.access(found), Notes: inst.Notes}
	if result.Evidence.Path != "" {
		result.narrow(result.Evidence.Path)
	}
	catalog, err := policy.AuditRules()
	for _, rule := range catalog {
		result.Rules = append(result.Rules, Rule{Code: rule.Code, Title: rule.Title, Description: rule.Description, Fix: rule.Fix, Severity: rule.Severity})
	}
	return result, err
}

func (r *review) gather(ctx context.Context, path string, rules *policy.Evaluator) {
	// The engine keeps its answers, so it can work on them while the cards are read.
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		_, _ = r.judge.Engine().List(ctx)
		_, _ = r.judge.Engine().Version(ctx)
	}()

	state := r.inst.State
	r.evidence = newEvidence(r.inst)
	if path != "" {
		if path == "~" || strings.HasPrefix(path, "~/") {
			path = state.UserHome + path[1:]
		}
		r.evidence.Path = r.judge.Canon(path)
	}
	r.facts = policy.AuditInput{
		Version: policy.AuditInputVersion,
		Config:  policy.AuditConfig{Path: state.ConfigPath, StateDir: r.judge.Canon(state.Dir), Release: r.inst.Release.Version},
	}
	r.places = newPlaces(r.inst, r.judge)
	r.gatherAgents()
	r.gatherBoard(ctx)
	r.gatherWorktrees()
	r.evidence.PolicyDigest, r.evidence.ConfigDigest = rules.Digest(), configDigest(r.inst.Config, r.facts.Agents)
	r.gatherPlugin(ctx)
	<-asked
	r.gatherContainers(ctx)
}
