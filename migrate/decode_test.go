package migrate

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/remit/remit/internal/sqlite"
)

func FuzzDecode(f *testing.F) {
	f.Add(
		[]byte(cardEntry(
			"a",
			`,"labels":["x"],"events":[{"id":"e","kind":"k","at":1.5}],"metadata":{"automation":{"boardId":"b"},`+
				`"workerProtocol":{"state":"idle","updatedAt":1}}`,
		)),
	)
	f.Add([]byte(`{"version":1,"attachment":{"id":"a"},"contentBase64":"aGk="}`))
	f.Add([]byte(`{"version":1,"board":{"id":"a","createdAt":1,"updatedAt":1}}`))
	f.Add([]byte(cardEntry("a", `,"title":"\ud800\n","labels":["x"],"labels":[],"metadata":{"claim":{"a":1,"a":[{}]}}`)))
	f.Add([]byte(`{"version":1,"attachment":{"id":"a","byteSize":2},"contentBase64":"aG\nk"}`))
	f.Add([]byte(`{"version":1,"subscription":{"id":"a","boardId":"b","createdAt":1e3,"updatedAt":1,"eventKinds":["x"]}}`))
	decoders := []*decoder{
		newDecoder(cardsSource), newDecoder(boardsSource), newDecoder(subscriptionsSource), newDecoder(attachmentsSource),
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		// The standard library also keeps the last of a repeated key.
		var entry map[string]any
		readable := json.Unmarshal(value, &entry) == nil
		if plain, repeats := withoutRepeats(value); repeats && readable {
			var again map[string]any
			check(t, json.Unmarshal(plain, &again))
			equal(t, "the entry without its repeated keys", again, entry)
		}
		for _, d := range decoders {
			rec := record{key: "a", original: value}
			d.decode(&rec)
			if rec.flaw != nil {
				continue
			}
			equal(t, "an accepted entry is JSON", json.Valid(value), true)
			if card, ok := entry["card"].(map[string]any); ok && readable && d.payload == "card" && utf8.Valid(value) {
				equal(t, "the title", any(rec.rows[0].Text("title")), card["title"])
			}
			for _, row := range rec.rows {
				equal(t, "the row's record", row.Values[0], any("a"))
				for i, column := range row.Table.Columns {
					if text, ok := row.Values[i].(string); ok && column.Kind == sqlite.JSON {
						equal(t, column.Name+" is JSON", json.Valid([]byte(text)), true)
					}
					if column.Required && sqlite.Blank(row.Values[i]) {
						t.Fatalf("%s.%s is blank", row.Table.Name, column.Name)
					}
				}
			}
		}
	})
}

func TestTaskOwnersAndAgents(t *testing.T) {
	for _, c := range []struct{ given, want fields }{
		{
			fields{"task_id": "t", "runtime": "cron"},
			fields{"owner_key": "system:cron:t", "scope_kind": "system", "requester_session_key": ""},
		},
		{fields{"runtime": "cli", "owner_key": " ", "requester_session_key": " agent:a:x ", "run_id": " "},
			fields{"owner_key": "agent:a:x", "scope_kind": "session", "requester_agent_id": nil, "run_id": nil}},
		{fields{"runtime": "acp", "owner_key": "o", "agent_id": "a", "child_session_key": "agent:b:x"},
			fields{"requester_agent_id": "a", "agent_id": "b", "requester_session_key": "o"}},
		{fields{"runtime": "subagent", "owner_key": "o", "agent_id": "b", "child_session_key": "agent:b:x"},
			fields{"requester_agent_id": nil, "agent_id": "b"}},
	} {
		c.given.restateTask()
		for column, want := range c.want {
			equal(t, column, c.given[column], want)
		}
	}
}
