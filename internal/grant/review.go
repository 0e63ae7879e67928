package grant

import (
	"context"
	"slices"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/gaps"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/policy"
)

// recentChanges is how much of the history a report has, unless all of it is asked for.
const recentChanges = 5

// Where names an installation.
type Where struct {
	statedir.Location
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// Offline keeps [Review] from asking a Gateway.
	Offline bool
}

// Question says what a report is to have.
type Question struct {
	Agent   string `json:"agent" help:"only this agent"`
	History bool   `json:"history" help:"every recorded change, and not only the latest"`
}

// Report is what the grants come to at one moment.
type Report struct {
	File        string      `json:"file"`
	Found       bool        `json:"found"`
	Never       []Timed     `json:"never"`
	Agents      []Agent     `json:"agents"`
	Enforcement Enforcement `json:"enforcement"`
	// Findings are the mistakes, the gaps and the confined agents that cannot work, which are all errors.
	Findings []policy.Finding `json:"findings"`
	// History is newest first. Earlier counts the changes that it leaves out.
	History []grants.Change `json:"history"`
	Earlier int             `json:"earlier"`
	// Protected is for summing up what a path excepts.
	Protected audit.Protected `json:"-"`
	Notes     []string        `json:"-"`
}

// Timed is a path or an agent that may expire.
type Timed struct {
	Value string    `json:"value"`
	Until time.Time `json:"until,omitzero"`
}

// Review changes nothing.
func Review(ctx context.Context, where Where, question Question) (Report, error) {
	v, err := openView(ctx, where)
	if err != nil {
		return Report{}, err
	}
	defer v.close()
	only := ""
	if question.Agent != "" {
		only = ident.NormalizeAgentID(question.Agent)
		if v.inst.Config != nil && !slices.Contains(v.inst.AgentIDs(), only) {
			return Report{}, config.UnknownAgent(question.Agent, v.inst.AgentIDs())
		}
	}
	wanted := func(agent string) bool { return only == "" || agent == only }
	standings, err := v.standings(ctx, wanted)
	if err != nil {
		return Report{}, err
	}
	open, err := v.gaps(ctx, wanted)
	if err != nil {
		return Report{}, err
	}
	file, plugin := v.look.Grants.File(), status.Configured(v.inst)
	if !where.Offline {
		plugin = status.Verify(ctx, v.inst)
	}
	report := Report{
		File: grants.Path(v.inst.State), Found: file.Found, Never: v.never(),
		Enforcement: enforcementOf(plugin, v.inst.State.Shell()), Findings: append(v.mistakes(), gapFindings(open)...),
		Notes: v.inst.Notes, Protected: audit.ProtectedOf(v.facts.Gateway.Grants),
	}
	for _, id := range v.inst.AgentIDs() {
		if wanted(id) {
			agent := v.agent(id, standings[id])
			agent.HeldBy = heldBy(agent, standings[id], open, report.Enforcement)
			report.Agents = append(report.Agents, agent)
		}
	}
	report.Findings = append(report.Findings, v.stranded(plugin.BackendObstacle(ctx, v.inst), wanted)...)
	report.addHistory(v.inst.State, only, question.History)
	return report, nil
}

func (v *view) never() (paths []Timed) {
	for _, item := range v.look.Grants.File().Never {
		paths = append(paths, Timed{v.look.Canon(item.Value), item.Until})
	}
	return paths
}

func (v *view) gaps(ctx context.Context, wanted func(agent string) bool) (_ []gaps.Gap, err error) {
	if v.allGaps == nil {
		v.allGaps, err = gaps.Find(ctx, v.inst, v.pathMap...)
	}
	return slices.DeleteFunc(slices.Clone(v.allGaps), func(gap gaps.Gap) bool { return !wanted(gap.Agent) }), err
}

func gapFindings(open []gaps.Gap) (found []policy.Finding) {
	for _, gap := range open {
		found = append(found, policy.Finding{
			Code: gap.Code, Severity: policy.Error, Subject: policy.Subject{Kind: "agent", ID: gap.Agent}, Path: gap.Path,
			Message: gap.Message, Fix: gap.Fix,
		})
	}
	return found
}

func (v *view) stranded(obstacle input.AuditObstacle, wanted func(agent string) bool) (found []policy.Finding) {
	for _, id := range v.inst.AgentIDs() {
		if obstacle.Message != "" && wanted(id) && v.inst.Config.Agent(id).OnKernel() {
			found = append(found, policy.Finding{
				Code: "sandbox.stranded", Severity: policy.Error, Subject: policy.Subject{Kind: "agent", ID: id},
				Message: "agent " + id + " is on the back end remit, and cannot work because " + obstacle.Message,
				Fix:     obstacle.Fix,
			})
		}
	}
	return found
}

// mistakes are those of the config and of the grants file.
func (v *view) mistakes() (found []policy.Finding) {
	add := func(code, file, message, fix string) {
		found = append(found, policy.Finding{
			Code: code, Severity: policy.Error, Subject: policy.Subject{Kind: "config", ID: file}, Message: message, Fix: fix,
		})
	}
	if v.inst.ConfigErr != nil {
		add("config.invalid", v.inst.State.ConfigPath, v.inst.ConfigErr.Problem(),
			"Correct the config. Until then remit cannot tell what any agent has.")
	}
	file := v.look.Grants.File()
	for _, mistake := range file.Mistakes {
		add("grants.invalid", file.Path, mistake.Message,
			"Correct the file. Until then the calls of the agents that it leaves in doubt are refused.")
	}
	return found
}

func (r *Report) addHistory(state statedir.State, agent string, whole bool) {
	history, err := grants.History(state)
	if err != nil {
		r.Notes = append(r.Notes, "the history cannot be read: "+err.Error())
	}
	for _, change := range slices.Backward(history) {
		switch {
		case agent != "" && !touches(change, agent):
		case whole || len(r.History) < recentChanges:
			r.History = append(r.History, change)
		default:
			r.Earlier++
		}
	}
}

// touches counts a mistake and a change to never for every agent.
func touches(change grants.Change, agent string) bool {
	return change.Problem != "" || slices.ContainsFunc(change.Differences, func(d grants.Difference) bool {
		return d.Agent == "" || d.Agent == agent
	})
}

// Binds reports whether any of the report's agents is bound.
func (r Report) Binds() bool {
	return slices.ContainsFunc(r.Agents, func(agent Agent) bool { return agent.Bound })
}
