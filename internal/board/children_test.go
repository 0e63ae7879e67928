package board

import (
	"maps"
	"strings"
	"testing"
)

func TestListsAreInOrderHoweverTheirRowsLie(t *testing.T) {
	b := newTestBoard(t)
	want := map[string]string{}
	for title, rows := range map[string]string{
		"in order":  "(0, 'a'), (1, 'b'), (2, 'c')",
		"reversed":  "(2, 'c'), (1, 'b'), (0, 'a')",
		"late swap": "(0, 'a'), (2, 'c'), (1, 'b')",
		"gaps":      "(0, 'a'), (5, 'b'), (9, 'c')",
		"negative":  "(0, 'b'), (1, 'c'), (-1, 'a')",
	} {
		card := do(b, (*Tx).Create, `{"title": "%s"}`, title)
		b.sql("INSERT INTO workboard_card_labels SELECT ?, * FROM (VALUES "+rows+")", card.ID)
		want[title] = "a b c"
	}
	cards, damaged := b.all()
	got := map[string]string{}
	for _, card := range cards {
		got[card.Title] = strings.Join(card.Labels, " ")
	}
	if !maps.Equal(got, want) || len(damaged) > 0 {
		t.Errorf("labels %q, with damage %v", got, damaged)
	}
}
