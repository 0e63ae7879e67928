// Package exempt works out which agents the grants do not bind, and stores that for the plugin. Call [Refresh] after a
// change to the grants, or let a [Keeper] notice one.
package exempt

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/exemptions"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/policy"
)

// unlisted is an id that no entry of the grants can have.
const unlisted = ""

var isBound = policy.NewQuestion[input.Access, bool]("access.is_bound")

// Refresh stores the answer for the grants file as it is on disk. If none can be read, it removes the answer.
func Refresh(ctx context.Context, inst *openclaw.Installation) error {
	inst = inst.Reopen()
	defer inst.Close()
	inst.State.Drafts = nil
	path := grants.Path(inst.State)
	digest := digestOf(path)
	if digest == "" {
		return exemptions.Remove(inst.State)
	}
	answer, err := workOut(ctx, inst)
	if err != nil {
		return err
	}
	if digestOf(path) != digest {
		return nil // the answer may be that of either text, and the plugin asks remit until there is one
	}
	answer.Digest = digest
	return answer.Save(inst.State)
}

// digestOf is empty for what is not a file that can be read.
func digestOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func workOut(ctx context.Context, inst *openclaw.Installation) (exemptions.Exemptions, error) {
	answer := exemptions.Exemptions{Agents: map[string]exemptions.Standing{}}
	look, err := facts.NewLook(inst, facts.Options{})
	if err != nil {
		return answer, err
	}
	defer look.Close()
	agents := slices.AppendSeq(inst.AgentIDs(), maps.Keys(look.Grants.File().Agents))
	for _, agent := range agents {
		answer.Agents[agent], err = standingOf(ctx, look.Grants, agent)
		if err != nil {
			return answer, err
		}
	}
	answer.Others, err = standingOf(ctx, look.Grants, unlisted)
	return answer, err
}

func standingOf(ctx context.Context, granted *facts.Grants, agent string) (exemptions.Standing, error) {
	bound, err := isBound.Ask(ctx, input.Access{
		Agent:   input.AuditAgent{Grants: granted.Of(agent)},
		Gateway: input.AuditGateway{Grants: granted.Shared()},
	})
	if err != nil || bound {
		return exemptions.Standing{}, err
	}
	// An entry outlasts its grants, so no other expiry can bind an agent.
	return exemptions.Standing{Exempt: true, Until: granted.File().Agents[agent].Host.Until.UTC()}, nil
}
