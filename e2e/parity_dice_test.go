//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	givenText      = "§"       // marks a call's own text, which must come back word for word
	currentVersion = "current" // stands for the card's updatedAt on each board
	longAgo        = 5000
	farFuture      = 4102444800000
)

// dice makes up calls from a seed. No outcome may hang on the clock or on a random id, so every
// duration is hours long, and session keys and given positions are never repeated.
type dice struct {
	*rand.Rand
	crowding              bool // fills one card past its limits, and never has the store word a text
	serial                int
	cards                 []any
	card                  any // the one that the call is about
	subscriptions, tokens []any
}

func newDice(seed uint64) *dice {
	return &dice{Rand: rand.New(rand.NewPCG(seed, 0)), crowding: seed%8 == 0}
}

func (d *dice) next(cards []any) (method string, params fields) {
	d.cards, d.card = cards, d.one(cards...)
	for {
		recipe := recipes[d.IntN(len(recipes))]
		switch {
		case len(cards) == 0 || !d.crowding && len(cards) < 4:
			recipe = recipes[0]
		case d.crowding && !slices.Contains(crowdingMethods, recipe.method), d.IntN(5) >= recipe.weight:
			continue
		}
		if params := recipe.params(d); params != nil {
			return recipe.method, params
		}
	}
}

// learn keeps what later calls can refer to.
func (d *dice) learn(result any) {
	if id := dig(result, "subscription", "id"); id != nil {
		d.subscriptions = append(d.subscriptions, id)
	}
	if token := dig(result, "token"); token != nil {
		d.tokens = []any{token}
	}
}

func (d *dice) one(values ...any) any {
	if len(values) == 0 {
		return nil
	}
	return values[d.IntN(len(values))]
}

// mostly gives one of the values, and now and then something that does not belong there.
func (d *dice) mostly(values ...any) any {
	if d.IntN(16) == 0 || len(values) == 0 {
		return d.one(nil, "", "  ", "No such thing", true, []any{}, fields{})
	}
	return d.one(values...)
}

// some adds each pair of key and value with a chance of one in n.
func (d *dice) some(params fields, n int, pairs ...any) fields {
	for pair := range slices.Chunk(pairs, 2) {
		if d.IntN(n) == 0 {
			params[fmt.Sprint(pair[0])] = pair[1]
		}
	}
	return params
}

func (d *dice) unique() int {
	d.serial++
	return d.serial
}

func (d *dice) key() string { return fmt.Sprint("key-", d.unique()) }

// text is sometimes as long as the limit allows, in UTF-16 units, and sometimes one unit longer.
func (d *dice) text(limit int) any {
	text := fmt.Sprint(givenText, d.unique())
	if d.IntN(16) == 0 || d.crowding && d.IntN(3) == 0 {
		return text + "😀" + strings.Repeat("x", limit-len([]rune(text))-2+d.IntN(3)/2)
	}
	return d.mostly(text, " "+text+"\n", text+` "é" <&>`)
}

func (d *dice) id() any      { return d.mostly(dig(d.card, "id")) }
func (d *dice) otherID() any { return d.mostly(dig(d.one(d.cards...), "id")) }
func (d *dice) board() any   { return d.mostly("ops", " OPS ", "lab.2") }
func (d *dice) agent() any   { return d.mostly("ann", "bob", "cy") }
func (d *dice) flag() any    { return d.mostly(true, false) }

func (d *dice) status() any {
	return d.mostly("triage", "backlog", "todo", "scheduled", "ready", "running", "review", "blocked", "done")
}

// with makes d.card one that has this in its metadata, if there is any.
func (d *dice) with(key string) *dice {
	found := slices.DeleteFunc(slices.Clone(d.cards), func(card any) bool {
		return dig(card, "metadata", key) == nil
	})
	if len(found) > 0 {
		d.card = d.one(found...)
	}
	return d
}

// entry gives the id of an entry in one of the card's lists.
func (d *dice) entry(list string) any {
	return d.mostly(dig(d.one(items(d.card, "metadata", list)...), "id"))
}

// about gives the card's id, and each pair with a chance of one in two.
func (d *dice) about(pairs ...any) fields { return d.some(fields{"id": d.id()}, 2, pairs...) }

func (d *dice) guarded(params fields) fields {
	return d.some(params, 4, "expectedUpdatedAt", d.mostly(currentVersion, currentVersion, longAgo))
}
