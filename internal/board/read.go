package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/sqlite"
)

// Filter chooses cards in SQL. Its zero value chooses all, archived ones too.
type Filter struct {
	Board, Agent string
	Statuses     []string
	Unarchived   bool
	// Where is a further condition on workboard_cards, with a ? for each of Args.
	Where string
	Args  []any
	// Summary loads no child rows, but for those of the tables in With. Such a card cannot be changed.
	Summary bool
	With    []string
}

// Damage is a row that could not be read, and was left out of a list. A board or a subscription has no CardID.
type Damage struct {
	CardID  string `json:"cardId"`
	Problem string `json:"problem"`

	shell shell.Shell
}

func (d Damage) Error() string {
	if d.CardID == "" {
		return fmt.Sprintf("a row is damaged (%s)", d.Problem)
	}
	return fmt.Sprintf("card %s is damaged (%s); run %s", d.CardID, d.Problem, d.shell.Remit("doctor"))
}

func (f Filter) sql() (string, []any) {
	conditions, args := []string{"true"}, []any{}
	add := func(applies bool, condition string, values ...any) {
		if applies {
			conditions, args = append(conditions, "("+condition+")"), append(args, values...)
		}
	}
	statuses := make([]any, len(f.Statuses))
	for i, status := range f.Statuses {
		statuses[i] = status
	}
	add(f.Board != "", "board_id = ?", f.Board)
	add(f.Agent != "", "agent_id = ?", f.Agent)
	add(len(statuses) > 0, "status IN (''"+strings.Repeat(", ?", len(statuses))+")", statuses...)
	add(f.Unarchived, "NOT coalesce(archived_at, 0)")
	add(f.Where != "", f.Where, f.Args...)
	return strings.Join(conditions, " AND "), args
}

// withIDs chooses the cards with these ids, however many there are.
func withIDs(ids []string) Filter {
	return Filter{Where: "id IN (SELECT value FROM json_each(?))", Args: []any{jsonList(ids)}}
}

func jsonList(texts []string) string {
	list, _ := Marshal(texts) // texts always encode
	return string(list)
}

// Cards lists cards in list order. A damaged one is left out, and added to [Tx.Damaged].
func (tx *Tx) Cards(filter Filter) ([]*Card, error) {
	cards, damaged, err := tx.load(filter)
	tx.report(damaged...)
	return cards, err
}

// Card reads one card by its whole id. Its error matches [ErrNoCard], or is a [Damage].
func (tx *Tx) Card(id string) (*Card, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return nil, refuse("a card's id is required")
	}
	cards, damaged, err := tx.load(Filter{Where: "id = ?", Args: []any{id}})
	switch {
	case err != nil:
		return nil, err
	case len(damaged) > 0:
		damaged[0].shell = tx.Shell()
		return nil, damaged[0]
	case len(cards) == 0:
		return nil, fmt.Errorf("%w: %s", ErrNoCard, id)
	}
	return cards[0], nil
}

// Resolve gives the whole id of the one card that has this id or prefix.
func (tx *Tx) Resolve(prefix string) (string, error) {
	found, err := FindWorkOrder(tx.ctx, tx.conn, prefix)
	return found.ID, err
}

// IDs lists the ids of all cards, damaged ones too.
func (tx *Tx) IDs() (ids []string, err error) {
	orders, err := workOrders(tx.ctx, tx.conn, "true")
	for _, order := range orders {
		ids = append(ids, order.ID)
	}
	return ids, err
}

func (tx *Tx) load(filter Filter) (cards []*Card, damaged []Damage, err error) {
	where, args := filter.sql()
	cards, byID := []*Card{}, map[string]*Card{}
	err = tx.reader.Scan(tx.ctx, CardsTable, "WHERE "+where, func(row sqlite.Row) error {
		card := &Card{summary: filter.Summary}
		if err := cmp.Or(cardRows.Read(row, card), card.checkExecution()); err != nil {
			damaged = append(damaged, Damage{CardID: card.ID, Problem: err.Error()})
		} else {
			cards, byID[card.ID] = append(cards, card), card
		}
		return nil
	}, args...)
	if err != nil {
		return nil, nil, err
	}
	if where != "true" {
		where = "card_id IN (SELECT id FROM workboard_cards WHERE " + where + ")"
	}
	for _, child := range childTables {
		if len(cards) == 0 || filter.Summary && !slices.Contains(filter.With, child.Name) {
			continue
		}
		found, err := child.load(tx, where, args, byID)
		if err != nil {
			return nil, nil, err
		}
		damaged = append(damaged, found...)
	}
	cards = slices.DeleteFunc(cards, func(card *Card) bool { return byID[card.ID] == nil })
	for _, card := range cards {
		card.Labels = slices.DeleteFunc(card.Labels, func(label string) bool { return label == "" })
		for i := range card.Metadata.Attachments {
			card.Metadata.Attachments[i].CardID = card.ID
		}
		card.hideQuotesIn(&card.Metadata)
	}
	slices.SortFunc(cards, compareCards)
	return cards, damaged, nil
}

// checkExecution drops an execution that has no id. One that has an id needs [ExecutionNeeds].
func (c *Card) checkExecution() error {
	e := c.execution()
	if e.ID == "" {
		c.Execution = nil
		return nil
	}
	c.Execution.Kind = "agent-session"
	if e.Mode == "" || e.Status == "" || e.StartedAt == 0 || e.UpdatedAt == 0 {
		return fmt.Errorf("its execution: %w", sqlite.ErrAbsent)
	}
	return nil
}
