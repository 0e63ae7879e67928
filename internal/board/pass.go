package board

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Pass lists the cards that a data pass changed. Count adds up the lists.
type Pass struct {
	Promoted     []*Card `json:"promoted"`
	Reclaimed    []*Card `json:"reclaimed"`
	Blocked      []*Card `json:"blocked"`
	Orchestrated []*Card `json:"orchestrated"`
	Count        int     `json:"count"`
	// SentBack are those of Promoted that were ready, and now wait again.
	SentBack []*Card `json:"-"`
}

var waitingStatuses = Statuses[:slices.Index(Statuses, "running")]

// DataPass applies what time and finished parents have brought about, on one board or, for "", on
// all. It starts nothing. A damaged card is passed over, and reported to [Store.OnDamage].
func (s Store) DataPass(ctx context.Context, board string) (Pass, error) {
	// A write completes an older schema, and refuses a newer one even if nothing is due.
	if err := s.Write(ctx, func(*Tx) error { return nil }); err != nil {
		return Pass{}, err
	}
	var due []*Card
	if err := s.Read(ctx, func(tx *Tx) (err error) {
		due, err = tx.dueCards(board)
		return err
	}); err != nil {
		return Pass{}, err
	}
	pass := Pass{Promoted: []*Card{}, Reclaimed: []*Card{}, Blocked: []*Card{}, Orchestrated: []*Card{}}
	if err := s.ChangeEach(ctx, due, func(tx *Tx, card *Card) error {
		return tx.tolerating(card.ID, &pass, func() error { return tx.catchUp(card, &pass) })
	}); err != nil {
		return Pass{}, err
	}
	if err := s.orchestrate(ctx, board, &pass); err != nil {
		return Pass{}, err
	}
	pass.Count = len(pass.Promoted) + len(pass.Reclaimed) + len(pass.Blocked) + len(pass.Orchestrated)
	return pass, nil
}

// tolerating undoes and reports the step of a card that cannot be read or stored, so that the pass goes on.
func (tx *Tx) tolerating(cardID string, pass *Pass, step func() error) error {
	if _, err := tx.exec("SAVEPOINT card"); err != nil {
		return err
	}
	before, end := *pass, "RELEASE card"
	if err := step(); err != nil {
		damage := Damage{CardID: cardID, Problem: err.Error()}
		if !errors.As(err, &damage) && !errors.As(err, new(*Refusal)) {
			return err
		}
		tx.report(damage)
		*pass, end = before, "ROLLBACK TO card; RELEASE card"
	}
	_, err := tx.exec(end)
	return err
}

func (tx *Tx) catchUp(card *Card, pass *Pass) error {
	was := card.Status
	card, err := tx.Settle(card)
	if err != nil {
		return err
	}
	settled := card.Status != was
	change := func(list *[]*Card, edit func(next *Card)) {
		card, err = tx.Change(card, ChangeOptions{}, func(next *Card) error {
			edit(next)
			return nil
		})
		*list = append(*list, card)
	}
	if reason := card.overdue(tx.Now); reason != "" {
		change(&pass.Blocked, func(next *Card) {
			next.failRun(reason, tx.Now)
			tx.announce(next, "failed", reason, "", "")
		})
	} else if card.claimLapsed(tx.Now) {
		change(&pass.Reclaimed, func(next *Card) { next.Metadata.Claim = nil })
	}
	if err == nil && card.Metadata.Claim == nil && card.outOfRetries() && slices.Contains(waitingStatuses, card.Status) {
		change(&pass.Blocked, func(next *Card) {
			next.Status = "blocked"
			tx.announce(next, "failed", "The card has no retry left.", "", "")
		})
	}
	if err == nil && settled && card.Status != "blocked" {
		pass.Promoted = append(pass.Promoted, card)
		if was == "ready" {
			pass.SentBack = append(pass.SentBack, card)
		}
	}
	return err
}

// overdue says why a running card has to be given up, if it has.
func (c *Card) overdue(now int64) (reason string) {
	since := cmp.Or(valueOf(c.Metadata.Claim).ClaimedAt, c.StartedAt)
	for _, attempt := range c.Metadata.Attempts {
		if attempt.Status == "running" {
			since = attempt.StartedAt
		}
	}
	switch limit := milliseconds(c.Metadata.Automation.MaxRuntimeSeconds); {
	case c.Status != "running":
	case limit > 0 && since != 0 && now-since > limit:
		return "The run took longer than the card's maxRuntimeSeconds."
	case c.claimLapsed(now):
		return "The worker's heartbeats stopped, and its claim ran out."
	}
	return ""
}

// orchestrate marks the first few cards in triage, on each board that asks for it, as waiting for a planner.
func (s Store) orchestrate(ctx context.Context, board string, pass *Pass) error {
	var candidates []*Card
	var quotas map[string]int
	if err := s.Read(ctx, func(tx *Tx) (err error) {
		candidates, quotas, err = tx.awaitingOrchestration(board)
		return err
	}); err != nil {
		return err
	}
	return s.ChangeEach(ctx, candidates, func(tx *Tx, summary *Card) error {
		if quotas[summary.Board()] <= 0 {
			return nil
		}
		return tx.tolerating(summary.ID, pass, func() error {
			card, err := tx.Card(summary.ID)
			if err != nil {
				return err
			}
			card, err = tx.Change(card, ChangeOptions{}, tx.awaitPlanner)
			if err != nil {
				return err
			}
			pass.Orchestrated = append(pass.Orchestrated, card)
			quotas[card.Board()]--
			return nil
		})
	})
}

func (tx *Tx) awaitPlanner(card *Card) error {
	m := &card.Metadata
	m.WorkerLogs = append(m.WorkerLogs, WorkerLog{
		ID: newID(), CreatedAt: tx.Now, Level: "info", Message: "Picked from triage to be planned.",
	})
	m.WorkerProtocol = &WorkerProtocol{
		State: "idle", UpdatedAt: tx.Now, Detail: "Next: specify this card, or decompose it.",
	}
	return nil
}
