package migrate

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type object = map[string]any

// The shape of a card, written apart from the migration's own tables so that a mistake in one shows
// against the other. A field is text unless it ends in # (whole number) or {} (JSON); ! is required.
const (
	cardShape = "!title !status !priority !createdAt# !updatedAt# notes agentId sessionKey runId taskId " +
		"sourceUrl startedAt# completedAt#"
	executionShape = "!id kind engine !mode !status model sessionKey runId !startedAt# !updatedAt#"
	metadataShape  = "templateId archivedAt# failureCount# lifecycleStatusSourceUpdatedAt# claim{} stale{}"
	protocolShape  = "!state !updatedAt# detail"
)

var listShapes = []struct{ field, table, shape string }{
	{"events", "card_events", "!kind !at# fromStatus toStatus sessionKey runId"},
	{"attempts", "card_attempts", "!status !startedAt# endedAt# engine mode model sessionKey runId error"},
	{"comments", "card_comments", "!body !createdAt# updatedAt#"},
	{"links", "card_links", "!type !createdAt# targetCardId title url"},
	{"proof", "card_proof", "!status !createdAt# label command url note"},
	{"artifacts", "card_artifacts", "!createdAt# label url path mimeType"},
	{"attachments", "card_attachments", "!fileName !byteSize# !createdAt# mimeType note"},
	{"diagnostics", "card_diagnostics", "!kind !severity !title !detail !firstSeenAt# !lastSeenAt# !count# !actions{}"},
	{"notifications", "card_notifications", "!kind !message !createdAt# sequence# sessionKey runId"},
	{"workerLogs", "worker_logs", "!level !message !createdAt# sessionKey runId"},
}

var (
	capital  = regexp.MustCompile("[A-Z]")
	someText = rapid.OneOf(rapid.StringN(1, 20, -1),
		rapid.SampledFrom([]string{"\x00", "a\x00b", "007", "1e3", "null", " ", `"\`, "<\u2028>", "🚀"}))
)

func compactJSON(t *rapid.T, value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// drawFields gives an object of that shape, and adds to row the columns that must store it.
func drawFields(t *rapid.T, shape, prefix string, row object) object {
	drawn := object{}
	for spec := range strings.FieldsSeq(shape) {
		if spec[0] != '!' && rapid.Bool().Draw(t, "absent") {
			continue
		}
		field := strings.Trim(spec, "!#{}")
		column := prefix + strings.ToLower(capital.ReplaceAllString(field, "_$0"))
		switch spec[len(spec)-1] {
		case '#':
			drawn[field] = rapid.Int64Range(-(1<<53-1), 1<<53-1).Draw(t, field)
			row[column] = drawn[field]
		case '}':
			drawn[field] = rapid.MapOfN(someText, rapid.SliceOfN(someText, 0, 2), 0, 3).Draw(t, field)
			row[column+"_json"] = compactJSON(t, drawn[field])
		default:
			drawn[field] = someText.Draw(t, field)
			row[column] = drawn[field]
		}
	}
	return drawn
}

// drawCard gives a valid card, and adds its rows to want, by table.
func drawCard(t *rapid.T, id string, want map[string][]object) object {
	expect := func(name string, row object) object {
		want[name] = append(want[name], row)
		return row
	}
	row := expect("cards", object{
		"id":       id,
		"board_id": "default",
		"position": rapid.Float64Range(-1e18, 1e18).Filter(func(f float64) bool { return f != 0 }).Draw(t, "position"),
	})
	card, metadata := drawFields(t, cardShape, "", row), drawFields(t, metadataShape, "", row)
	maps.Copy(card, object{"id": id, "position": row["position"], "metadata": metadata})
	if rapid.Bool().Draw(t, "executed") {
		card["execution"] = drawFields(t, executionShape, "execution_", row)
		metadata["workerProtocol"] = drawFields(t, protocolShape, "", expect("worker_protocol", object{"card_id": id}))
	}
	if rapid.Bool().Draw(t, "on a board") {
		row["board_id"] = someText.Draw(t, "board")
		metadata["automation"] = object{"boardId": row["board_id"]}
		row["automation_json"] = compactJSON(t, metadata["automation"])
	}
	labels := rapid.SliceOfN(someText, 0, 3).Draw(t, "labels")
	card["labels"] = labels
	for i, label := range labels {
		expect("card_labels", object{"card_id": id, "ordinal": i, "label": label})
	}
	for _, list := range listShapes {
		var parts []object
		for i := range rapid.IntRange(0, 3).Draw(t, list.field) {
			row := expect(list.table, object{"card_id": id, "ordinal": i})
			part := drawFields(t, list.shape, "", row)
			if list.field != "diagnostics" {
				part["id"] = fmt.Sprint(id, "/", i)
				row["id"] = part["id"]
			}
			parts = append(parts, part)
		}
		if list.field == "events" {
			card[list.field] = parts
		} else {
			metadata[list.field] = parts
		}
	}
	return card
}

func init() {
	_ = flag.Set("rapid.seed", "20260906") // the command line is parsed later, and wins
}

func TestAnyValidCardReadsBackEqual(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		in, want := newInstall(t), map[string][]object{}
		defer os.RemoveAll(in.dir)
		for i := range rapid.IntRange(1, 3).Draw(rt, "cards") {
			id := fmt.Sprint(i, ":", someText.Draw(rt, "id"))
			in.put(sidecarDB, cardsSource, id, compactJSON(rt, object{"version": 1, "card": drawCard(rt, id, want)}), i)
		}
		result, err := Apply(t.Context(), in.options())
		if err != nil || len(result.Held) > 0 {
			rt.Fatalf("error %v, held %v", err, result.Held)
		}
		for name, rows := range want {
			got := sortedJSON(t, in.query(boardDB, "SELECT * FROM workboard_"+name))
			if want := sortedJSON(t, rows); !slices.Equal(got, want) {
				rt.Fatalf("%s:\n got %q\nwant %q", name, got, want)
			}
		}
	})
}
