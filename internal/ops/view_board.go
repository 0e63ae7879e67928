package ops

import (
	"context"

	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

// BoardView is the result of remit.board.
type BoardView struct {
	Cards  []Tile                   `json:"cards"`
	Boards []workboard.BoardSummary `json:"boards"`
	Agents []Agent                  `json:"agents"`
	// JudgedAs is the caller for whom the verdicts hold.
	JudgedAs string `json:"judgedAs"`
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
	Allow    bool    `json:"allow"`
	Reasons  []Cause `json:"reasons,omitempty"`
	Warnings []Cause `json:"warnings,omitempty"`
	Problem  string  `json:"problem,omitzero"`
}

// Cause is a reason without its fix.
type Cause struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func viewOperations() []Operation {
	place := giving((*tx).Place, func(card *workboard.Card) CardResult { return CardResult{card} })
	placing := onBoard(Write, "", place, "id! status beforeId expectedUpdatedAt", "Move a card to a spot in a column")
	placing.Name = "remit.card.place"
	return []Operation{
		{Name: "remit.board", Scope: Read, Params: "boardId includeArchived", Run: viewBoard, Summary: "List cards in short, each with the gate's verdict"},
		{Name: "remit.card", Scope: Read, Params: "id!", Run: viewCard, Summary: "Show a card with its verdict, its container and its diagnostics"},
		placing,
	}
}

// dispatcherToBe is the caller whose verdicts are of use. A reader can start nothing, and would see
// only that on every card, so a reader is shown what a writer would get.
func (s *Session) dispatcherToBe() judge.Caller {
	if s.Caller.Kind == Read {
		return judge.Caller{Kind: Write}
	}
	return s.Caller
}

func viewBoard(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	board, err := in.Board()
	if err != nil {
		return nil, err
	}
	view := &BoardView{JudgedAs: s.dispatcherToBe().String()}
	store := s.Board()
	store.OnDamage = func(damage workboard.Damage) { view.Problems = append(view.Problems, damage.Error()) }
	var placements []workboard.Placement
	if err := store.Read(ctx, func(tx *tx) (err error) {
		placements, err = view.read(tx, workboard.Filter{Board: board, Unarchived: in["includeArchived"] != true})
		return err
	}); err != nil {
		return nil, err
	}
	if note := s.DisabledNote(); note != "" {
		view.Problems = append(view.Problems, note)
	}
	if workboard.HasLegacyCards(ctx, s.State) {
		view.Problems = append(view.Problems, "Cards of an older OpenClaw are not shown until remit doctor --fix has migrated them")
	}
	if err := view.judge(ctx, s, placements); err != nil {
		view.Problems = append(view.Problems, "No card could be judged: "+err.Error())
		for i := range view.Cards {
			view.Cards[i].Verdict = Verdict{Problem: err.Error()}
		}
	}
	return view, ctx.Err()
}

func (v *BoardView) read(tx *tx, filter workboard.Filter) (placements []workboard.Placement, err error) {
	if v.Boards, err = tx.Boards(); err != nil {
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
		holds, err := tx.Holds(card)
		if err != nil {
			return nil, err
		}
		placements = append(placements, card.Placement())
		v.Cards = append(v.Cards, Tile{
			ID: card.ID, Title: card.Title, Notes: card.Notes, Status: card.Status, Priority: card.Priority, Labels: card.Labels,
			AgentID: card.AgentID, BoardID: card.Board(), UpdatedAt: card.UpdatedAt, ScheduledAt: card.Metadata.Automation.ScheduledAt,
			Archived: card.Archived(), Comments: len(card.Metadata.Comments), Diagnostics: len(diagnostics[card.ID]), Holds: holds,
		})
	}
	return placements, nil
}

func (v *BoardView) judge(ctx context.Context, s *Session, placements []workboard.Placement) error {
	inst, err := openclaw.Open(ctx, s.Location, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	if inst.ConfigErr != nil {
		v.Problems = append(v.Problems, "OpenClaw would refuse its config: "+inst.ConfigErr.Error())
	} else {
		for _, agent := range inst.Config.Roster {
			v.Agents = append(v.Agents, Agent{agent.ID, agent.Workspace})
		}
	}
	pathMap, err := judge.PathMap(inst, s.PathMap)
	if err != nil {
		return err
	}
	rules := judge.Rules(inst.State)
	if problem := rules.Problem(); problem != "" {
		v.Problems = append(v.Problems, "Your own rules cannot be used: "+problem)
	}
	j := judge.New(inst, rules, judge.Options{Caller: s.dispatcherToBe(), PathMap: pathMap})
	defer j.Close()
	for i, card := range placements {
		verdict, err := j.Card(ctx, card)
		switch decision := verdict.Decision; {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			v.Cards[i].Verdict = Verdict{Problem: err.Error()}
		default:
			v.Cards[i].Verdict = Verdict{Allow: decision.Allow, Reasons: causes(decision.Reasons), Warnings: causes(decision.Warnings)}
		}
	}
	return nil
}

func causes(reasons []policy.Reason) (short []Cause) {
	for _, reason := range reasons {
		short = append(short, Cause{reason.Code, reason.Message})
	}
	return short
}
