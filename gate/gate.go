// Package gate says whether a Workboard card may start a worker, and gives every reason why not.
// Start with [Check].
//
// It reads the config, the cards, the host's folders and the Docker engine, and changes none of
// them. A verdict holds for the moment at which it was given: a path or a container can change
// afterwards. What the examples show stays compatible, and so do JSON keys, codes and rule ids.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/policy"
)

// ErrNoCard is matched by the error of [Check] when an id names no card.
var ErrNoCard = board.ErrNoCard

// Options says which installation to judge, and for whom.
type Options struct {
	// As is the caller who would dispatch: operator.read, operator.write, operator.admin or
	// agent:<id>; or unknown, which is judged as restricted. It is required.
	As string
	// StateDir or Profile overrides the environment. With neither, the state directory is found
	// as OpenClaw finds it.
	StateDir, Profile string
	// Environ holds KEY=value pairs in place of the process's environment, unless it is nil.
	Environ []string
	// WorkDir is where relative paths start, in place of the process's working directory.
	WorkDir string
	// PathMap holds HOST=GATEWAY pairs, for a Gateway that sees other paths than the engine does.
	// With none, those stored with the plugin are used.
	PathMap []string
	// OpenClawVersion judges by the rules of that release, in place of the one that the state names.
	OpenClawVersion string
	// Model is the provider/model of the run, if not the agent's own. It selects tool policies.
	Model string
	// Starting says that the Gateway is asking about a worker whose container it has already made.
	Starting bool
	// Explain adds an [Explanation] to each decision.
	Explain bool
	// Input adds to each decision the facts on which it rests.
	Input bool
}

// Check judges the cards with these ids or unique id prefixes, whatever their status. With no ids
// it judges every unarchived ready card. A denial is a decision, not an error.
func Check(ctx context.Context, options Options, cards ...string) (Report, error) {
	return check(ctx, options, func(inst *openclaw.Installation, _ *gatekeeper.Judge) ([]board.WorkOrder, error) {
		return facts.ReadCards(ctx, inst, cards)
	})
}

// CheckAgents says whether these agents can take confined work or, given none, every agent of the config.
// For each it judges a scratch card that is restricted to the agent's workspace.
func CheckAgents(ctx context.Context, options Options, agents ...string) (Report, error) {
	if slices.ContainsFunc(agents, func(id string) bool { return strings.TrimSpace(id) == "" }) {
		return Report{}, errors.New("the agent's id is empty")
	}
	return check(ctx, options, func(inst *openclaw.Installation, j *gatekeeper.Judge) (cards []board.WorkOrder, _ error) {
		for i := 0; len(agents) == 0 && inst.Config != nil && i < len(inst.Config.Roster); i++ {
			cards = append(cards, j.Look.Agents.ScratchCard(inst.Config.Roster[i].ID))
		}
		for _, id := range agents {
			cards = append(cards, j.Look.Agents.ScratchCard(ident.NormalizeAgentID(id)))
		}
		return cards, nil
	})
}

func (o Options) location() statedir.Location {
	return statedir.Location{StateDir: o.StateDir, Profile: o.Profile, Environ: o.Environ, WorkDir: o.WorkDir}
}

type chooser func(*openclaw.Installation, *gatekeeper.Judge) ([]board.WorkOrder, error)

func check(ctx context.Context, options Options, choose chooser) (Report, error) {
	gatekeeper.Prepare()
	caller, err := facts.ParseCaller(options.As)
	if err != nil {
		return Report{}, err
	}
	inst, err := openclaw.Open(ctx, options.location(), options.OpenClawVersion)
	if err != nil {
		return Report{}, err
	}
	defer inst.Close()
	j, err := gatekeeper.New(inst, gatekeeper.Options{
		Caller: caller, PathMap: options.PathMap, Model: options.Model, Starting: options.Starting,
	})
	if err != nil {
		return Report{}, err
	}
	defer j.Close()

	cards, err := choose(inst, j)
	if err != nil {
		return Report{}, err
	}
	var catalog []policy.Rule
	if options.Explain {
		catalog, err = policy.Rules()
		if err != nil {
			return Report{}, err
		}
	}
	report := Report{
		Decisions: make([]Decision, len(cards)), Policy: j.Rules.Digest(), RulesProblem: j.Rules.Problem(), Notes: inst.Notes,
	}
	if inst.ConfigErr != nil {
		report.ConfigProblem = inst.ConfigErr.Problem()
	}
	engines := make([]string, len(cards))
	err = j.Cards(ctx, cards, func(i int, verdict gatekeeper.Verdict, err error) error {
		if err != nil {
			return fmt.Errorf("card %s: %w", cards[i].ID, err)
		}
		engines[i], report.Decisions[i] = verdict.Input.Engine.Endpoint, newDecision(verdict)
		if options.Explain {
			report.Decisions[i].Explanation = explain(verdict, catalog)
		}
		if options.Input {
			report.Decisions[i].Input, err = verdict.Input.JSON()
		}
		return err
	})
	if err != nil {
		return Report{}, err
	}
	report.Engine = cmp.Or(engines...)
	return report, nil
}
