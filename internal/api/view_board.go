package api

import (
	"context"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// BoardView is the result of remit.board.
type BoardView struct {
	Cards  []Tile               `json:"cards"`
	Boards []board.BoardSummary `json:"boards"`
	Agents []Agent              `json:"agents"`
	// JudgedAs is the caller for whom the verdicts hold.
	JudgedAs string `json:"judgedAs"`
	// Observing is true if the plugin only observes, so that OpenClaw starts a card whatever its verdict.
	Observing bool `json:"observing,omitzero"`
	// Problems are about the whole board, such as a config that does not load or a damaged card.
	Problems []string `json:"problems"`
}

// Agent is one to whom a card can be given.
type Agent struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
}

// Tile is a card as a column shows it.
type Tile struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Notes       string   `json:"notes,omitzero"`
	Status      string   `json:"status"`
	Priority    string   `json:"priority"`
	Labels      []string `json:"labels"`
	AgentID     string   `json:"agentId,omitzero"`
	BoardID     string   `json:"boardId"`
	UpdatedAt   int64    `json:"updatedAt"`
	ScheduledAt int64    `json:"scheduledAt,omitzero"`
	Archived    bool     `json:"archived,omitzero"`
	Comments    int      `json:"comments,omitzero"`
	Diagnostics int      `json:"diagnostics,omitzero"`
	// Holds gives the statuses to which the card cannot move now, each with the reason.
	Holds   map[string]string `json:"holds,omitempty"`
	Verdict Verdict           `json:"verdict"`
}

// Verdict is the gate's answer in short. With a Problem the card could not be judged, and is not allowed.
type Verdict struct {
	Allow bool `json:"allow"`
	// Word is the verdict as the record of decisions would have it.
	Word     string  `json:"word,omitzero"`
	Reasons  []Cause `json:"reasons,omitempty"`
	Warnings []Cause `json:"warnings,omitempty"`
	Problem  string  `json:"problem,omitzero"`
	// HeldBy is kernel if that would hold the worker.
	HeldBy string `json:"heldBy,omitzero"`
}

// Cause is a reason without its fix.
type Cause struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func viewOperations() []Operation {
	return []Operation{
		Define(Read, "remit.board", viewBoard, "List cards in short, each with the gate's verdict"),
		Define(Read, "remit.card", viewCard, "Show a card with its verdict, its container and its diagnostics"),
		OnCard("remit.card.save", (*tx).Save, "Update a card, storing its workspace as it is given"),
		OnCard("remit.card.place", (*tx).Place, "Move a card to a spot in a column"),
	}
}

// dispatcherToBe is the caller whose verdicts are of use. A reader can start nothing, and would see
// only that on every card, so a reader is shown what a writer would get.
func (s *Session) dispatcherToBe() facts.Caller {
	if s.Caller.Kind == Read {
		return facts.Caller{Kind: Write}
	}
	return s.Caller
}

type viewParams struct {
	board.OnBoard
	IncludeArchived bool `json:"includeArchived" help:"list archived cards too"`
}

func viewBoard(ctx context.Context, s *Session, in viewParams) (any, error) {
	boardID, err := in.Board()
	if err != nil {
		return nil, err
	}
	view := &BoardView{JudgedAs: s.dispatcherToBe().String()}
	store := s.Board()
	store.OnDamage = func(damage board.Damage) { view.Problems = append(view.Problems, damage.Error()) }
	var workOrders []board.WorkOrder
	if err := store.Read(ctx, func(tx *tx) (err error) {
		workOrders, err = view.read(tx, board.Filter{Board: boardID, Unarchived: !in.IncludeArchived})
		return err
	}); err != nil {
		return nil, err
	}
	if note := s.DisabledNote(ctx); note != "" {
		view.Problems = append(view.Problems, note)
	}
	if board.HasLegacyCards(ctx, s.State) {
		view.Problems = append(view.Problems,
			"Cards of an older OpenClaw are not shown until `"+s.State.Shell().Remit("doctor --fix")+"` has migrated them")
	}
	if err := view.judge(ctx, s, workOrders); err != nil {
		view.Problems = append(view.Problems, "No card could be judged: "+err.Error())
		for i := range view.Cards {
			view.Cards[i].Verdict = Verdict{Problem: err.Error()}
		}
	}
	return view, ctx.Err()
}

func (v *BoardView) read(tx *tx, filter board.Filter) (workOrders []board.WorkOrder, err error) {
	v.Boards, err = tx.Boards()
	if err != nil {
		return nil, err
	}
	diagnostics, err := tx.DiagnosticsByCard()
	if err != nil {
		return nil, err
	}
	cards, err := tx.Cards(filter)
	if err != nil {
		return nil, err
	}
	for _, card := range cards {
		holds, err := tx.ForbiddenMoves(card)
		if err != nil {
			return nil, err
		}
		workOrders = append(workOrders, card.WorkOrder())
		v.Cards = append(v.Cards, Tile{
			ID: card.ID, Title: card.Title, Notes: card.Notes, Status: card.Status, Priority: card.Priority, Labels: card.Labels,
			AgentID: card.AgentID, BoardID: card.Board(), UpdatedAt: card.UpdatedAt,
			ScheduledAt: card.Metadata.Automation.ScheduledAt,
			Archived:    card.Archived(), Comments: len(card.Metadata.Comments), Diagnostics: len(diagnostics[card.ID]),
			Holds: holds,
		})
	}
	return workOrders, nil
}

func (v *BoardView) judge(ctx context.Context, s *Session, workOrders []board.WorkOrder) error {
	inst, err := openclaw.Open(ctx, s.Location, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	mode := ""
	if inst.ConfigErr != nil {
		for _, fault := range inst.ConfigErr.Lines() {
			v.Problems = append(v.Problems, "OpenClaw would refuse its config: "+fault)
		}
	} else {
		mode = inst.Config.Plugins.GatePlugin().Mode
		for _, agent := range inst.Config.Roster {
			v.Agents = append(v.Agents, Agent{agent.ID, agent.Workspace})
		}
	}
	j, err := gatekeeper.New(inst, gatekeeper.Options{Caller: s.dispatcherToBe(), PathMap: s.PathMap})
	if err != nil {
		return err
	}
	defer j.Close()
	if problem := j.Rules.Problem(); problem != "" {
		v.Problems = append(v.Problems, "Your own rules cannot be used: "+problem)
	}
	v.Observing = mode == record.ModeObserve
	return j.Cards(ctx, workOrders, func(i int, verdict gatekeeper.Verdict, err error) error {
		decision := verdict.Decision
		v.Cards[i].Verdict = Verdict{
			Allow: decision.Allow, Word: record.Verdict(decision.Allow, mode), HeldBy: verdict.Input.HeldBy.Kind,
			Reasons: causes(decision.Reasons), Warnings: causes(decision.Warnings),
		}
		if err != nil {
			v.Cards[i].Verdict = Verdict{Problem: err.Error()}
		}
		return ctx.Err()
	})
}

func causes(reasons []policy.Reason) (short []Cause) {
	for _, reason := range reasons {
		short = append(short, Cause{reason.Code, reason.Message})
	}
	return short
}
