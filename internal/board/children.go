package board

import (
	"reflect"
	"slices"
	"strings"

	"github.com/remit/remit/internal/sqlite"
)

var cardRows = sqlite.Map(CardsTable, reflect.TypeFor[Card](), revealTokens)

// childRows is a table of [CardChildren], tied to the list, or the pointer, that holds its rows in a card.
type childRows struct {
	sqlite.Mapper
	part sqlite.FieldPath
	list bool
}

var childTables = func() (tables []childRows) {
	for _, child := range CardChildren {
		part := sqlite.FindField(reflect.TypeFor[Card](), child.Field)
		item := reflect.TypeFor[Card]().FieldByIndex(part).Type.Elem()
		tables = append(tables, childRows{sqlite.Map(child.Table, item), part, child.List})
	}
	return tables
}()

func (c childRows) of(card *Card) reflect.Value { return c.part.Get(reflect.ValueOf(card).Elem()) }

func (c childRows) newItem() any {
	return reflect.New(reflect.TypeFor[Card]().FieldByIndex(c.part).Type.Elem()).Interface()
}

// items gives a pointer to each of the card's entries.
func (c childRows) items(card *Card) (items []any) {
	switch part := c.of(card); {
	case c.list:
		for i := range part.Len() {
			items = append(items, part.Index(i).Addr().Interface())
		}
	case !part.IsNil():
		items = append(items, part.Interface())
	}
	return items
}

// load adds the rows that a condition selects to their cards. A card with a damaged row leaves byID.
func (c childRows) load(tx *Tx, where string, args []any, byID map[string]*Card) (damaged []Damage, err error) {
	add := func(card *Card, row sqlite.Row) {
		if err := c.Read(row, c.addItem(card)); err != nil {
			damaged = append(damaged, Damage{CardID: card.ID, Problem: c.Name + ": " + err.Error()})
			delete(byID, card.ID)
		}
	}
	// Rows are read as they lie, which is far faster than in order. Few lists lie otherwise, and those are read again.
	disordered := map[*Card]bool{}
	err = c.scan(tx, where, args, byID, func(card *Card, row sqlite.Row) {
		if disordered[card] || c.list && row.Values[1] != int64(c.of(card).Len()) {
			disordered[card] = true
			c.of(card).SetZero()
			return
		}
		add(card, row)
	})
	if err == nil && len(disordered) > 0 {
		err = c.scan(tx, where+" ORDER BY card_id, ordinal", args, byID, func(card *Card, row sqlite.Row) {
			if disordered[card] {
				add(card, row)
			}
		})
	}
	slices.SortFunc(damaged, func(a, b Damage) int { return strings.Compare(a.CardID, b.CardID) })
	return damaged, err
}

// scan visits the rows of the cards in byID.
func (c childRows) scan(tx *Tx, where string, args []any, byID map[string]*Card, visit func(*Card, sqlite.Row)) error {
	return tx.reader.Scan(tx.ctx, c.Table, "WHERE "+where, func(row sqlite.Row) error {
		id, _ := row.Values[0].(string)
		if card := byID[id]; card != nil {
			visit(card, row)
		}
		return nil
	}, args...)
}

// addItem gives the card an empty entry, and a pointer to it.
func (c childRows) addItem(card *Card) any {
	part := c.of(card)
	if !c.list {
		part.Set(reflect.New(part.Type().Elem()))
		return part.Interface()
	}
	last := part.Len()
	part.Grow(1)
	part.SetLen(last + 1)
	return part.Index(last).Addr().Interface()
}

// save changes a row with a key in place, so that columns which remit does not know keep their values.
func (c childRows) save(tx *Tx, before, after *Card) error {
	items := c.items(after)
	if slices.EqualFunc(c.items(before), items, reflect.DeepEqual) {
		return nil
	}
	var rows []sqlite.Row
	var ids []string
	for i, item := range items {
		row, err := c.Row(item)
		if err != nil {
			return err
		}
		row.Values[0] = after.ID
		if c.list {
			row.Values[1] = i
		}
		rows, ids = append(rows, row), append(ids, row.Text("id"))
	}
	insert, dropped, args := c.InsertSQL(), "true", []any{after.ID}
	switch {
	case c.Index("id") >= 0:
		insert, dropped = c.UpsertSQL("id")+" WHERE card_id = excluded.card_id", "id NOT IN (SELECT value FROM json_each(?))"
		args = append(args, jsonList(ids))
	case !c.list && len(rows) > 0:
		insert, dropped = c.UpsertSQL("card_id"), "false"
	}
	if _, err := tx.exec("DELETE FROM "+c.Name+" WHERE card_id = ? AND "+dropped, args...); err != nil {
		return err
	}
	for _, row := range rows {
		written, err := tx.exec(insert, row.Values...)
		if err != nil {
			return err
		}
		if written == 0 {
			return refuse("another card already has an entry with that id in %s", c.Name)
		}
	}
	return nil
}
