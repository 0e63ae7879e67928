package migrate

import (
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/sqlite"
)

// node says where one JSON value of an entry goes: into a column of the current row, into rows
// of a child table, or, member by member, to other nodes.
type node struct {
	path    string // for messages
	members map[string]*node
	column  int          // when there are no members
	child   *board.Child // the value is a row, or a list of rows, of this table
}

// attachmentEntry is what an attachment's entry gives. The rest comes from its card.
var attachmentEntry = sqlite.New("", []sqlite.Column{
	{Name: "id", Field: "attachment.id", Required: true},
	{Name: "card_id", Field: "attachment.cardId"},
	{Name: "byte_size", Field: "attachment.byteSize", Kind: sqlite.JSON},
	{Name: "content", Field: "contentBase64", Required: true},
})

// layout gives a namespace's main table and the tree that fills it. The payload is the member
// of the entry that holds the record.
func layout(namespace string) (main *sqlite.Table, payload string, root *node) {
	root = &node{path: "the entry"}
	switch namespace {
	case attachmentsSource:
		root.addColumns(attachmentEntry)
		return attachmentEntry, "attachment", root
	case boardsSource:
		main, payload = board.BoardsTable, "board"
	case subscriptionsSource:
		main, payload = board.SubscriptionsTable, "subscription"
	default:
		main, payload = board.CardsTable, "card"
		for i, child := range board.CardChildren {
			part := root.at("card." + child.Field)
			part.child = &board.CardChildren[i]
			part.column = len(child.Columns) - 1 // for a list of bare values
			part.addColumns(child.Table)
		}
	}
	root.at(payload).addColumns(main)
	return main, payload, root
}

func (n *node) addColumns(t *sqlite.Table) {
	for i, column := range t.Columns {
		if column.Field != "" {
			n.at(column.Field).column = i
		}
	}
}

func (n *node) at(path string) *node {
	for name := range strings.SplitSeq(path, ".") {
		if n.members == nil {
			n.members = map[string]*node{}
		}
		if n.members[name] == nil {
			n.members[name] = &node{path: strings.TrimPrefix(n.path+"."+name, "the entry.")}
		}
		n = n.members[name]
	}
	return n
}
