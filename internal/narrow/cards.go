package narrow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/stamping"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/changes"
	"github.com/remit/remit/policy"
)

// Choice picks cards. Those that it names by id count even when they are archived.
type Choice struct {
	IDs                []string
	Board, Agent, Code string
	PathMap            []string
}

// CardPlan says what becomes of each chosen card.
type CardPlan struct {
	// Narrowed are the cards that get less authority, or would.
	Narrowed []Card `json:"narrowed"`
	// Left are those that stay as they are, with the reason.
	Left []Card `json:"left"`
	// Already counts those that have their least authority.
	Already int `json:"already"`
	// OnKernel counts those of them that stay unrestricted, because the kernel holds their agents.
	OnKernel int    `json:"onKernel,omitzero"`
	Applied  bool   `json:"applied"`
	Backup   string `json:"backup,omitempty"`
	// ChangeID names the record of the change, and Undo holds the shell lines that take it back.
	ChangeID string   `json:"changeId,omitempty"`
	Undo     []string `json:"undo"`

	state statedir.State
}

// Card is one card of a [CardPlan].
type Card struct {
	CardID    string            `json:"cardId"`
	Title     string            `json:"title"`
	Agent     string            `json:"agent"`
	From      string            `json:"from"` // none, unrestricted or restricted
	Authority *policy.Authority `json:"authority,omitempty"`
	Code      string            `json:"code,omitempty"`
	Reason    string            `json:"reason,omitempty"`
	// Fix is there when no change of the config would let the card be narrowed.
	Fix string `json:"fix,omitempty"`

	judged board.WorkOrder
}

// PlanCards changes nothing.
func PlanCards(ctx context.Context, where statedir.Location, choice Choice) (*CardPlan, error) {
	inst, err := openclaw.Open(ctx, where, "")
	if err != nil {
		return nil, err
	}
	defer inst.Close()
	if inst.ConfigErr != nil {
		return nil, fmt.Errorf("mend the config first: %w", inst.ConfigErr)
	}
	// An admin can start whatever anyone can, so that is the caller for whom nothing may break.
	admin := facts.Caller{Kind: "operator.admin"}
	judge, err := gatekeeper.New(inst, gatekeeper.Options{Caller: admin, PathMap: choice.PathMap})
	if err != nil {
		return nil, err
	}
	defer judge.Close()
	if problem := judge.Rules.Problem(); problem != "" {
		return nil, fmt.Errorf("mend your rules first: %s", problem)
	}
	cards, err := choice.cards(ctx, inst, judge)
	if err != nil {
		return nil, err
	}
	passing, err := passingRules()
	plan := &CardPlan{Narrowed: []Card{}, Left: []Card{}, Undo: []string{}, state: inst.State}
	for i := 0; i < len(cards) && err == nil; i++ {
		err = plan.add(ctx, judge, cards[i], passing)
	}
	return plan, err
}

func (c Choice) cards(
	ctx context.Context, inst *openclaw.Installation, admin *gatekeeper.Judge,
) (cards []board.WorkOrder, err error) {
	if len(c.IDs) > 0 {
		cards, err = facts.ReadCards(ctx, inst, c.IDs)
	} else if db, failed := sqlite.OpenToRead(ctx, inst.State.Path(statedir.BoardDB)); failed == nil {
		defer db.Close()
		cards, err = board.UnarchivedWorkOrders(ctx, db)
	} else if !errors.Is(failed, fs.ErrNotExist) {
		err = failed
	}
	if err != nil {
		return nil, err
	}
	writer, err := gatekeeper.New(inst, gatekeeper.Options{
		Caller: facts.Caller{Kind: "operator.write"}, PathMap: c.PathMap, Rules: admin.Rules,
	})
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	hasCode := func(judge *gatekeeper.Judge, card board.WorkOrder) bool {
		verdict, failed := judge.Card(ctx, card)
		err = cmp.Or(err, failed)
		all := slices.Concat(verdict.Decision.Reasons, verdict.Decision.Warnings)
		return slices.ContainsFunc(all, func(r policy.Reason) bool { return strings.HasPrefix(r.Code+".", c.Code+".") })
	}
	seen := map[string]bool{}
	cards = slices.DeleteFunc(cards, func(card board.WorkOrder) bool {
		agent, _ := admin.Look.Agents.Of(card)
		repeated := seen[card.ID]
		seen[card.ID] = true
		return repeated || c.Board != "" && !strings.EqualFold(card.Board, strings.TrimSpace(c.Board)) ||
			c.Agent != "" && agent.ID != ident.NormalizeAgentID(c.Agent) ||
			c.Code != "" && !hasCode(admin, card) && !hasCode(writer, card)
	})
	return cards, err
}

// passingRules are those about the engine and the container, whose state says nothing of what a card needs.
func passingRules() (map[string]bool, error) {
	rules, err := policy.Rules()
	passing := map[string]bool{}
	for _, rule := range rules {
		passing[rule.ID] = rule.Stage == "engine" || rule.Stage == "container"
	}
	return passing, err
}

func (p *CardPlan) add(
	ctx context.Context, judge *gatekeeper.Judge, order board.WorkOrder, passing map[string]bool,
) error {
	agent, assigned := judge.Look.Agents.Of(order)
	card := Card{CardID: order.ID, Title: order.Title, Agent: agent.ID, judged: order}
	card.From = input.Stored(order.Access, judge.Look.Canon).Kind
	leave := func(code, reason string) error {
		card.Code, card.Reason = code, reason
		p.Left = append(p.Left, card)
		return nil
	}
	if order.Damage != "" {
		return leave("card.damaged", order.Damage)
	} else if !assigned {
		return leave("agent.ambiguous", "it names no agent, and there are several")
	}
	if agent.OnKernel() {
		return p.addOnKernel(ctx, judge, card)
	}
	workspace := &policy.Authority{Roots: []string{agent.Workspace}, Writable: true}
	cut, err := stamping.Limit(ctx, order.Access, workspace, judge.Look.Canon)
	least := cut.Apply(order.Access, filepath.FromSlash)
	switch {
	case err != nil:
		return err
	case least.Equal(order.Access):
		p.Already++
		return nil
	case order.Status == "running":
		return leave("card.running", "it is running")
	case cut.Disjoint:
		return leave("authority.no_overlap", fmt.Sprintf("its authority (%s) has no folder in common with the "+
			"workspace of agent %s (%s)", strings.Join(order.Access.Roots, ", "), agent.ID, agent.Workspace))
	}
	narrowed := order
	narrowed.Access = least
	before, beforeErr := judge.Card(ctx, order)
	after, afterErr := judge.Card(ctx, narrowed)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	// A restricted worktree card would run in the main checkout.
	changed := slices.DeleteFunc(slices.Clone(after.Decision.Warnings), func(w policy.Reason) bool {
		return w.Code != "worker.no_worktree" || card.From != "unrestricted"
	})
	for _, reason := range slices.Concat(after.Decision.Reasons, changed) {
		if !passing[reason.RuleID] &&
			!slices.ContainsFunc(before.Decision.Reasons, func(r policy.Reason) bool { return r.Code == reason.Code }) {
			return leave(reason.Code, reason.Message)
		}
	}
	card.Authority = least
	p.Narrowed = append(p.Narrowed, card)
	return nil
}

// addOnKernel narrows nothing, since OpenClaw starts no restricted card on the back end remit.
func (p *CardPlan) addOnKernel(ctx context.Context, judge *gatekeeper.Judge, card Card) error {
	verdict, err := judge.Card(ctx, card.judged)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(verdict.Decision.Reasons, func(r policy.Reason) bool { return r.Code == "sandbox.backend" })
	if at < 0 {
		p.Already++
		p.OnKernel++
		return nil
	}
	reason := verdict.Decision.Reasons[at]
	card.Code, card.Reason, card.Fix = reason.Code, reason.Message, reason.Fix
	p.Left = append(p.Left, card)
	return nil
}

// Apply backs the board up, records the change, and writes in short transactions.
// A card that has changed since the plan is left.
func (p *CardPlan) Apply(ctx context.Context) (err error) {
	if err := p.state.Fence(ctx); err != nil {
		return err
	}
	// The cards get the backup's time, by which a restore tells them from later work.
	now := time.Now()
	p.Backup, err = p.backUp(ctx, now)
	if err != nil {
		return fmt.Errorf("back up the board: %w", err)
	}
	planned := p.Narrowed
	cards := make([]changes.Card, len(planned))
	for i, card := range planned {
		cards[i].Narrowing = board.Narrowing{
			CardID: card.CardID, Before: card.judged.Access, After: card.Authority, UpdatedAt: now.UnixMilli(),
		}
	}
	record, err := changes.Begin(p.state, changes.Record{Command: "workboard narrow", Cards: cards})
	if err != nil {
		return err
	}
	written, err := board.Store{State: p.state}.WriteEach(ctx, len(planned), func(tx *board.Tx, i int) (err error) {
		cards[i].UpdatedAt, err = tx.Narrow(planned[i].judged, planned[i].Authority, now)
		return err
	})
	p.Narrowed, p.Applied, record.Cards = []Card{}, true, nil
	for i, card := range planned[:written] {
		if cards[i].UpdatedAt != 0 {
			p.Narrowed, record.Cards = append(p.Narrowed, card), append(record.Cards, cards[i])
		} else {
			card.Authority, card.Code, card.Reason = nil, "card.changed", "it has changed since the plan"
			p.Left = append(p.Left, card)
		}
	}
	if len(p.Narrowed) == 0 {
		record.Abandon()
		return err
	}
	p.ChangeID, p.Undo = record.ID, record.Lines()
	if err != nil {
		err = fmt.Errorf("%w\n%d cards were narrowed; run the command again for the rest", err, len(p.Narrowed))
	}
	return errors.Join(err, record.Finish())
}

func (p *CardPlan) backUp(ctx context.Context, now time.Time) (string, error) {
	db, err := sqlite.OpenToRead(ctx, p.state.Path(statedir.BoardDB))
	if err != nil {
		return "", err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "PRAGMA query_only = OFF"); err != nil { // a copy counts as a write
		return "", err
	}
	folder, err := backup.Take(ctx, p.state, "narrow", now, []backup.Database{
		{Path: statedir.BoardDB, Tables: []string{board.CardsTable.Name}, Conn: conn},
	})
	return folder, errors.Join(err, fileowner.GiveBack(p.state.Dir, []string{statedir.RemitDir}, []string{backup.Dir}))
}
