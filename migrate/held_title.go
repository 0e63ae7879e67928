package migrate

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/term"
)

// titleWidth leaves a card's title whole, and cuts a prompt that stands in for a label.
const titleWidth = 200

// titleFields are, by source, the fields that a person knows a record by. The first that has text counts.
var titleFields = map[string][]string{
	cardsSource: {"title"}, boardsSource: {"name"}, subscriptionsSource: {"target", "sessionKey"},
	attachmentsSource: {"fileName"}, flows.FlowsTable.Name: {"goal"}, flows.TasksTable.Name: {"label", "task"},
}

// title gives one line with no claim token in it, or "" if the record's bytes hold no title.
func (h *home) title(ctx context.Context, kept *keptRecord) (string, error) {
	field := kept.fields()
	var title string
	for _, name := range titleFields[kept.Source] {
		title = cmp.Or(title, strings.TrimSpace(field(name)))
	}
	tokens, prompts := tokensIn(string(kept.original)), []string{string(kept.original)}

	// A record that has lost its own claim or prompt may still quote the token of one that is in use.
	table, column, key := board.CardsTable, "id", kept.Key
	switch kept.Source {
	case attachmentsSource:
		key = field("cardId")
	case flows.FlowsTable.Name:
		table, column = flows.TasksTable, "parent_flow_id"
	case flows.TasksTable.Name, flows.DeliveryTable.Name:
		table, column = flows.TasksTable, "task_id"
	}
	related, err := h.finder.Find(ctx, table, column, key)
	for _, row := range related {
		tokens = append(tokens, claimTokens(row)...)
		if table == flows.TasksTable {
			prompts = append(prompts, row.Text("task"))
		}
		if kept.Source == flows.DeliveryTable.Name {
			title = cmp.Or(row.Text("label"), row.Text("task"))
		}
	}
	title = strings.Join(strings.Fields(term.Clean(withoutTokens(title, tokens))), " ")
	return term.Cut(flows.Redact(title, prompts...), titleWidth), err
}

// fields gives the record's own text fields by name. In broken JSON, it gives the first text after that name.
func (k *keptRecord) fields() func(name string) string {
	var record fields
	if json.Unmarshal(k.original, &record, lenient, allowRepeats) != nil {
		return func(name string) string { return salvage(k.original, name) }
	}
	if isEntrySource(k.Source) {
		_, payload, _ := layout(k.Source)
		if inner, ok := record[payload].(map[string]any); ok {
			record = inner
		}
	}
	return record.text
}

// salvage takes a text that was cut short too, up to its last whole character.
func salvage(broken []byte, name string) string {
	const characters = `(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*`
	match := regexp.MustCompile(`"` + name + `"\s*:\s*"(` + characters + `)`).FindSubmatch(broken)
	if match == nil {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, `"`+string(match[1])+`"`) // bad Unicode is replaced
	return string(text)
}

// titleDeliveries gives each delivery state that has no title that of its task, where the task is held too.
func titleDeliveries(all []HeldRecord) {
	ofTask := map[string]string{}
	for _, record := range all {
		if record.Source == flows.TasksTable.Name {
			ofTask[record.Key] = record.Title
		}
	}
	for i, record := range all {
		if record.Source == flows.DeliveryTable.Name {
			all[i].Title = cmp.Or(record.Title, ofTask[record.Key])
		}
	}
}
