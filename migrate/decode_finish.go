package migrate

import (
	"cmp"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/sqlite"
)

// finish checks the record as a whole and fills in the derived columns.
func (d *decoder) finish(rec *record) error {
	row := d.rows[0]
	prefix := d.payload + "."
	switch id := row.Text("id"); {
	case id == "":
		return invalid("the entry has no %s with an id", d.payload)
	case id != rec.key:
		return invalid("%sid differs from the entry's key", prefix)
	case d.main == attachmentEntry:
		content := decodeContent(row.Text("content"), row.Text("byte_size"))
		if len(content) == 0 {
			return invalid("contentBase64 is empty or not base64")
		}
		rec.cardID = row.Text("card_id")
		rec.rows = []sqlite.Row{{Table: board.BlobsTable, Values: []any{id, content}}}
		return nil
	case d.main == board.CardsTable:
		if err := finishCard(d.rows); err != nil {
			return err
		}
	}
	rec.rows = d.rows
	return complete(row, prefix)
}

func finishCard(rows []sqlite.Row) error {
	card := rows[0]
	for _, name := range board.ExecutionNeeds {
		if at := card.Table.Index(name); sqlite.Blank(card.Values[at]) && card.Text("execution_id") != "" {
			return invalid("card.%s is missing or empty", card.Table.Columns[at].Field)
		}
	}
	var automation struct {
		BoardID string `json:"boardId"`
	}
	if text := card.Text("automation_json"); text != "" &&
		json.Unmarshal([]byte(text), &automation, lenient, allowRepeats) != nil {
		return invalid("card.metadata.automation is not an object whose boardId is text")
	}
	card.Values[card.Table.Index("board_id")] = cmp.Or(automation.BoardID, "default")
	for _, part := range rows[1:] {
		part.Values[0] = card.Values[0]
	}
	return nil
}

// complete refuses a row that would keep OpenClaw from listing the whole board.
func complete(row sqlite.Row, prefix string) error {
	for i, column := range row.Table.Columns {
		if column.Required && sqlite.Blank(row.Values[i]) {
			return invalid("%s%s is missing or empty", prefix, column.Field)
		}
	}
	return nil
}
