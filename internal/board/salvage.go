package board

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Readable reports whether a card can be read with this JSON in a column of its own table or a child's.
func Readable(table, column, text string) bool {
	if table == CardsTable.Name {
		return cardRows.ReadValue(column, text, &Card{}) == nil
	}
	child := childTables[slices.IndexFunc(childTables, func(c childRows) bool { return c.Name == table })]
	return child.ReadValue(column, text, child.newItem()) == nil
}

// ReadableAutomation gives a card's automation without the members that cannot be read.
func ReadableAutomation(text string) (string, error) {
	var members map[string]jsontext.Value
	if err := json.Unmarshal([]byte(text), &members, jsontext.AllowInvalidUTF8(true)); err != nil {
		return "", err
	}
	maps.DeleteFunc(members, func(name string, value jsontext.Value) bool {
		alone, err := Marshal(map[string]jsontext.Value{name: value})
		return err != nil || !Readable(CardsTable.Name, "automation_json", string(alone))
	})
	rest, err := Marshal(members)
	return string(rest), err
}
