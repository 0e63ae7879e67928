package enforce

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/testenv"
)

var (
	teamAgents  = []string{"a", "b", "c"}
	teamFolders = []string{"~/team", "~/team/b", "~/data", "~/data/sub", "~/data/sub/deep"}
)

type drawnEntry struct {
	Read   []string `json:"read"`
	Write  []string `json:"write"`
	MayAsk []string `json:"mayAsk"`
}

type drawnGrants struct {
	Never  []string              `json:"never"`
	Agents map[string]drawnEntry `json:"agents"`
}

func drawGrants(rt *rapid.T) drawnGrants {
	some := func(label string, most int, choices []string) []string {
		return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), 0, most, rapid.ID).Draw(rt, label)
	}
	drawn := drawnGrants{Never: append(some("never", 1, teamFolders), "~/secret"), Agents: map[string]drawnEntry{}}
	for i, id := range teamAgents {
		if rapid.IntRange(0, 4).Draw(rt, "entry") == 4 {
			continue
		}
		entry := drawnEntry{
			Write:  some("write", 2, teamFolders[1:]),
			MayAsk: some("may ask", 1, slices.Delete(slices.Clone(teamAgents), i, i+1)),
		}
		if rapid.IntRange(0, 2).Draw(rt, "the whole team") > 0 {
			entry.Write = append(entry.Write, teamFolders[0])
		}
		entry.Read = slices.DeleteFunc(some("read", 1, teamFolders), func(folder string) bool {
			return slices.Contains(entry.Write, folder)
		})
		drawn.Agents[id] = entry
	}
	return drawn
}

// A message is allowed where mayAsk names its target, and then the audit has that step. Otherwise it is allowed if
// the audit gives the target nothing that the sender lacks by itself, and refused if it gives the target anything
// that it does not give the sender.
func TestTheJudgeAndTheAuditAgreeOnDelegation(t *testing.T) {
	p := newPlugin(t)
	var entries []string
	for _, id := range teamAgents {
		entries = append(entries, fmt.Sprintf(`%s: {workspace: "~/team/%[1]s"}`, id))
	}
	p.write(p.state.ConfigPath, fmt.Sprintf(`{gateway: {port: %d},
		plugins: {load: {paths: [%q]}, entries: {remit: {enabled: true, hooks: {allowConversationAccess: true}}}},
		tools: {codeMode: false, allow: ["read", "write", "sessions_send"]},
		agents: {ownership: "explicit", entries: {%s}}}`,
		testenv.FreePort(t), p.state.Path("remit/plugin"), strings.Join(entries, ",")))
	p.write(p.state.Path("remit/plugin/openclaw.plugin.json"), `{"id": "remit"}`)
	p.write(p.state.Path("remit/plugin/index.js"), "before_agent_run")
	probes := []string{"/elsewhere", filepath.ToSlash(p.host("team/a")), filepath.ToSlash(p.host("team/c"))}
	for _, folder := range teamFolders {
		probes = append(probes, filepath.ToSlash(p.host(folder[2:])))
	}
	proposal := p.where
	proposal.ProposedGrants = grants.Path(p.state) // which the audit counts with no Gateway
	seen := map[string]int{}
	rapid.Check(t, func(rt *rapid.T) {
		drawn := drawGrants(rt)
		text, err := json.Marshal(drawn, json.Deterministic(true))
		must(t, err)
		p.write(grants.Path(p.state), string(text))
		result, err := audit.Run(t.Context(), audit.Options{Location: proposal})
		must(t, err)
		if use := result.Evidence.Grants; !use.Counted {
			t.Fatalf("the audit does not count the grants: %s", use.Reason)
		}
		seen["granted step"] += grantedSteps(rt, result, drawn)
		for _, from := range teamAgents {
			p.session = Session{Key: "agent:" + from + ":main"}
			for _, to := range teamAgents {
				allowed := p.call(calling("sessions_send agentId=" + to)).Allow
				var outcome string
				switch {
				case from == to:
					outcome = "itself"
				case slices.Contains(drawn.Agents[from].MayAsk, to):
					outcome = "granted"
				case exceeds(probes, entriesOf(result, to, true), entriesOf(result, from, true)):
					outcome = "more"
				case !exceeds(probes, entriesOf(result, to, true), entriesOf(result, from, false)):
					outcome = "no more"
				default:
					continue // the sender has that much only through others
				}
				seen[outcome]++
				if allowed != (outcome != "more") {
					rt.Fatalf("with %s, %s may write to %s: %v, but the audit says %q", text, from, to, allowed, outcome)
				}
			}
		}
	})
	t.Log(seen)
	for _, outcome := range []string{"granted", "granted step", "more", "no more"} {
		if seen[outcome] < 3 && !t.Failed() {
			t.Errorf("the outcome %q came up only %d times", outcome, seen[outcome])
		}
	}
}

// grantedSteps counts the messages in routes. It wants each to be granted, and no warning about one.
func grantedSteps(rt *rapid.T, result audit.Result, drawn drawnGrants) (count int) {
	for _, entry := range result.Access {
		for _, step := range entry.Route {
			if step.Kind != "send" || step.From.ID == step.To.ID {
				continue
			}
			count++
			if !step.Granted || !slices.Contains(drawn.Agents[step.From.ID].MayAsk, step.To.ID) {
				rt.Fatalf("with %+v, the audit has %+v", drawn, entry)
			}
		}
	}
	for _, finding := range result.Findings {
		if finding.Code == "access.escalation" && strings.Contains(finding.Message, "sessions_send") {
			rt.Fatalf("the audit warns: %s", finding.Message)
		}
	}
	return count
}

func entriesOf(result audit.Result, agent string, withRoutes bool) []audit.Access {
	return slices.DeleteFunc(slices.Clone(result.Access), func(entry audit.Access) bool {
		return entry.Holder.Kind != "agent" || entry.Holder.ID != agent || len(entry.Route) > 0 && !withRoutes
	})
}

func exceeds(probes []string, inner, outer []audit.Access) bool {
	has := func(entries []audit.Access, path string, write bool) bool {
		above := func(folder string) bool { return hostpath.ContainsSlashed(folder, path) }
		return slices.ContainsFunc(entries, func(entry audit.Access) bool {
			return above(entry.Path) && (entry.Writable || !write) && !slices.ContainsFunc(entry.Except, above)
		})
	}
	for _, entry := range inner {
		probes = append(slices.Clip(probes), entry.Path)
	}
	return slices.ContainsFunc(probes, func(path string) bool {
		return has(inner, path, false) && !has(outer, path, false) || has(inner, path, true) && !has(outer, path, true)
	})
}
