package api

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/policy"
)

// AuthorityCure is what saving a card's workspace as it is would do for the card's verdict.
type AuthorityCure struct {
	// Authority is the one that the card would store.
	Authority *policy.Authority `json:"authority"`
	// JudgedAs is the dispatcher for whom the reasons with the codes in Cures would go, and those in Leaves would stand.
	JudgedAs string   `json:"judgedAs"`
	Cures    []string `json:"cures"`
	Leaves   []string `json:"leaves"`
}

// authorityCure is nil unless the caller may save the workspace, and the gate would then drop a reason. What cannot be
// found out is not offered.
func (s *Session) authorityCure(ctx context.Context, card *board.Card, allowed bool) *AuthorityCure {
	dispatcher, automation := s.Caller, card.Metadata.Automation
	if automation.WorkspaceAccess == nil {
		dispatcher = facts.Caller{Kind: gateway.Admin} // the one caller whom the lack of an authority stops
	} else if allowed {
		return nil
	}
	// Another authority would revoke the card's run.
	if s.Caller.Kind == Read || card.Status == "running" || card.Metadata.Claim != nil {
		return nil
	}
	inst, err := openclaw.Open(ctx, s.Location, "")
	if err != nil {
		return nil
	}
	defer inst.Close()
	editor := s.editor(inst)
	editor.Note = func(string) {} // nothing widens yet
	stamped, err := editor.Stamp(ctx, automation.WorkspaceAccess, automation.Workspace.Paths()...)
	if err != nil || stamped.Equal(automation.WorkspaceAccess) {
		return nil
	}
	before, after, err := s.denialsAround(ctx, inst, dispatcher, card.ID, stamped)
	cured := slices.DeleteFunc(before, func(code string) bool { return slices.Contains(after, code) })
	if err != nil || len(cured) == 0 {
		return nil
	}
	return &AuthorityCure{Authority: stamped, JudgedAs: dispatcher.String(), Cures: cured, Leaves: after}
}

// denialsAround gives the codes for which a card is denied now, and those for which it would be with another authority.
func (s *Session) denialsAround(
	ctx context.Context, inst *openclaw.Installation, dispatcher facts.Caller, id string, other *policy.Authority,
) (before, after []string, _ error) {
	orders, err := facts.ReadCards(ctx, inst, []string{id})
	if err != nil {
		return nil, nil, err
	}
	judge, err := gatekeeper.New(inst, gatekeeper.Options{Caller: dispatcher, PathMap: s.PathMap})
	if err != nil {
		return nil, nil, err
	}
	defer judge.Close()
	changed := orders[0]
	changed.Access = other
	now, nowErr := judge.Card(ctx, orders[0])
	then, thenErr := judge.Card(ctx, changed)
	return distinctCodes(now.Decision.Reasons), distinctCodes(then.Decision.Reasons), cmp.Or(nowErr, thenErr)
}

func distinctCodes(reasons []policy.Reason) (codes []string) {
	for _, reason := range reasons {
		if !slices.Contains(codes, reason.Code) {
			codes = append(codes, reason.Code)
		}
	}
	return codes
}
