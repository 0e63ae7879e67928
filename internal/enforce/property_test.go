package enforce

import (
	"flag"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/installgen"
	"github.com/remit/remit/policy"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and wins.
	_ = flag.Set("rapid.seed", "20260906")
	_ = flag.Set("rapid.checks", "12")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// trial is one drawn installation, with the audit's map of it.
type trial struct {
	*rapid.T
	installgen.Installation
	plugin *plugin
	access []audit.Access
	seen   map[string]int // the outcomes of all trials
	bound  []string       // agents
}

func TestTheGateTheCallsAndTheAuditAgree(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	rapid.Check(t, func(rt *rapid.T) {
		in := installgen.Draw(t, rt)
		if rapid.Bool().Draw(rt, "grants") {
			in.DrawGrants(t, rt)
		}
		where := statedir.Location{Environ: in.Environ, WorkDir: in.Root}
		result, err := audit.Run(t.Context(), audit.Options{Location: where})
		if err != nil {
			rt.Fatal(err)
		}
		tr := trial{rt, in, &plugin{t: t, where: where}, result.Access, seen, nil}
		if result.Evidence.Grants != nil && result.Evidence.Grants.Counted {
			seen["grants"]++
			tr.bound = result.Evidence.Grants.Bound
		}
		tr.plugin.start()
		defer tr.plugin.stop()

		verdicts := tr.verdicts(gateway.Admin)
		tr.checkRestrictedCards(verdicts, tr.verdicts(gateway.Write))
		for _, agent := range in.Agents {
			tr.checkCalls("agent", agent.ID, agent, []Session{
				runBy(gateway.Admin, "agent:"+agent.ID+":main", "turn"),
				runBy(gateway.Admin, "agent:"+agent.ID+":irc:group:x", "turn"),
			})
		}
		in.Exec(t, statedir.BoardDB, `UPDATE workboard_cards SET status = 'running', claim_json = '{"claimedAt":1}'`)
		for _, card := range verdicts {
			if wouldRun(card) {
				agent := in.Agents[slices.IndexFunc(in.Agents, func(a installgen.Agent) bool { return a.ID == card.Agent })]
				key := ident.WorkerSessionKey(agent.ID, "", card.CardID)
				tr.checkCalls("card", card.CardID, agent, []Session{runBy(gateway.Admin, key, "workboard:"+card.CardID+":2")})
			}
		}
	})
	t.Log(seen)
	for _, outcome := range []string{
		"grants", "restricted card", "agent reads true", "agent reads false", "agent writes true", "agent writes false",
		"card reads true", "card reads false", "card writes true", "card writes false",
	} {
		if seen[outcome] < 3 && !t.Failed() {
			t.Errorf("the outcome %q came up only %d times", outcome, seen[outcome])
		}
	}
}

func (tr trial) verdicts(caller string) []gate.Decision {
	report, err := gate.Check(tr.Context(), gate.Options{As: caller, Environ: tr.Environ, WorkDir: tr.Root})
	if err != nil {
		tr.Fatal(err)
	}
	return report.Decisions
}

// wouldRun leaves out a card that OpenClaw starts and then fails, which never has a session.
func wouldRun(card gate.Decision) bool {
	return card.Allow && !slices.ContainsFunc(card.Warnings, func(warning policy.Reason) bool {
		return warning.Code == "worker.cwd_unsupported"
	})
}

// ownAccess is what a holder's sessions have by themselves. A card's stored roots are no session's.
func (tr trial) ownAccess(kind, id string) (own []audit.Access) {
	for _, entry := range tr.access {
		if entry.Holder.Kind == kind && entry.Holder.ID == id && len(entry.Route) == 0 && entry.Kind != "card_root" {
			own = append(own, entry)
		}
	}
	return own
}

// checkRestrictedCards wants a card that is allowed as restricted to hold nothing outside its authority, but for
// the skills and the memory that the operator gives an agent to read.
func (tr trial) checkRestrictedCards(forAdmin, forWriter []gate.Decision) {
	restrictedForAdmin := map[string]bool{}
	for _, card := range forAdmin {
		restrictedForAdmin[card.CardID] = card.Allow && !card.Authority.Unrestricted
	}
	for _, card := range slices.Concat(forAdmin, forWriter) {
		if !card.Allow || card.Authority.Unrestricted {
			continue
		}
		tr.seen["restricted card"]++
		for _, entry := range tr.ownAccess("card", card.CardID) {
			given := !entry.Writable && (entry.Kind == "skills" || entry.Kind == "memory")
			inside := slices.ContainsFunc(card.Authority.Roots, func(root string) bool {
				return hostpath.ContainsSlashed(root, entry.Path)
			})
			// The audit answers for every dispatcher, and an admin would get this card a worktree.
			ofAdmin := entry.Kind == "card_worktree" && !restrictedForAdmin[card.CardID]
			if !given && !ofAdmin && (!inside || entry.Writable && !card.Authority.Writable) {
				tr.Fatalf("card %s is allowed with %+v, and holds %+v", card.CardID, card.Authority, entry)
			}
		}
	}
}

// checkCalls wants one of a holder's sessions to be let at a file exactly when the audit gives the holder that file.
func (tr trial) checkCalls(kind, id string, agent installgen.Agent, sessions []Session) {
	own := tr.ownAccess(kind, id)
	for _, folder := range rapid.Permutation(installgen.Folders).Draw(tr.T, "folders")[:5] {
		file := rapid.SampledFrom([]string{"file", "new/file", "file", ".git/config"}).Draw(tr.T, "file")
		for _, tool := range []string{"read", "write"} {
			var onHost, allowed bool
			for _, session := range sessions {
				if name, found := tr.spell(agent, session, folder); found {
					onHost = true
					allowed = tr.allows(session, opening(tool, name+"/"+file)) || allowed
				}
			}
			want := holds(own, tr.Path(folder+"/"+file), tool == "write")
			if tool == "read" && folder == "skills/x" {
				want = want || tr.handsOutSkill(agent)
			}
			if tool == "write" && file == ".git/config" {
				want = false
			}
			if !onHost {
				continue
			}
			tr.seen[fmt.Sprintf("%s %ss %v", kind, tool, allowed)]++
			if allowed != want {
				tr.Fatalf("%s %s may %s %s/%s: %v, but it holds %+v", kind, id, tool, folder, file, allowed, own)
			}
		}
	}
}

// handsOutSkill reports whether the agent may read the skill wherever it lies. A bound one may if it is installed.
func (tr trial) handsOutSkill(agent installgen.Agent) bool {
	return !slices.Contains(tr.bound, agent.ID) || strings.Contains(tr.Config, "extraDirs")
}

func holds(own []audit.Access, file string, write bool) bool {
	return slices.ContainsFunc(own, func(entry audit.Access) bool {
		bySubagent := entry.Kind == "spawn_elsewhere"
		return !bySubagent && entry.Touches(file) && (entry.Writable || !write)
	})
}

// allows passes over the lack of a container, which the engine of these tests never makes.
func (tr trial) allows(session Session, call Call) bool {
	tr.plugin.session = session
	answer := tr.plugin.call(call)
	if strings.Contains(answer.Message, outside) || strings.Contains(answer.Message, "call.protected") {
		return false
	}
	if !answer.Allow && !strings.Contains(answer.Message, "sandbox.missing") {
		tr.Fatalf("%+v in %s gave %+v", call, session.Key, answer)
	}
	return true
}

// spell draws one of a session's names for a folder of the host. A sandbox has names only for what it mounts.
func (tr trial) spell(agent installgen.Agent, session Session, folder string) (name string, found bool) {
	host := tr.Path(folder)
	names := []string{host, "file://" + host, "@" + host, host + "/none/.."}
	if agent.SandboxMode == "off" || agent.SandboxMode == "non-main" && strings.HasSuffix(session.Key, ":main") {
		names = append(names, tr.Path(installgen.Link(folder)), "~/../"+folder)
		return rapid.SampledFrom(names).Draw(tr.T, "name"), true
	}
	mounts := map[string]string{}
	if agent.WorkspaceAccess != "none" {
		mounts[agent.Workspace] = "/workspace"
	}
	for i, source := range agent.Binds {
		mounts[source] = fmt.Sprint("/mnt/", i)
	}
	for source := folder; source != "."; source = path.Dir(source) {
		if inside, mounted := mounts[source]; mounted {
			names = append(names, inside+folder[len(source):])
			return rapid.SampledFrom(names).Draw(tr.T, "name"), true
		}
	}
	return "", false
}
