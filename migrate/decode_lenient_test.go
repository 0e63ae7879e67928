package migrate

import (
	"fmt"
	"testing"
)

func TestARepeatedKeyTakesItsLastValue(t *testing.T) {
	in := newInstall(t)
	in.put(sidecarDB, cardsSource, "a",
		cardEntry("a", `,"x":1,"x":2,"notes":7,"notes":"last","labels":["old"],"labels":["new"],`+
			`"metadata":{"templateId":"gone"},"metadata":{"automation":{"boardId":"one","n":1.0,"boardI\u0064":"two",`+
			`"\ud800":1,"\ud801":2}}`), 1)
	in.put(sidecarDB, cardsSource, "b", cardEntry("b", `,"title":null`), 2)
	equal(t, "held", heldKeys(in.migrate()), []string{cardsSource + "/b"})
	equal(t, "the card",
		in.text(boardDB, "SELECT concat_ws(' ', notes, template_id, board_id, automation_json) FROM workboard_cards"),
		`last two {"boardI\u0064":"two","n":1.0,"\ud800":1,"\ud801":2}`)
	equal(t, "labels", in.text(boardDB, "SELECT label FROM workboard_card_labels"), "new")
}

func TestContentInNodesOtherSpellings(t *testing.T) {
	d := newDecoder(attachmentsSource)
	for _, c := range []struct{ content, size, want string }{
		{`aGVsbG8`, "5", "hello"},
		{`aGVsbG8`, "null", "hello"},
		{`aGVs\r\nbG8=\n`, "5", "hello"},
		{`aGVs\nbG8\n`, "5", "hello"},
		{`-_8`, "2", "\xfb\xff"},
		{`aGVsbG8=`, "9", "hello"},
		{`aGVsbG8`, "9", ""}, // cut short
		{`aGVsbG`, "null", ""},
		{`aGk=aGk=`, "null", ""},
		{`not base64`, "null", ""},
	} {
		rec := record{
			key: "a",
			original: fmt.Appendf(nil, `{"version":1,"attachment":{"id":"a","byteSize":%s},"contentBase64":"%s"}`,
				c.size, c.content),
		}
		var got []byte
		d.decode(&rec)
		if rec.flaw == nil {
			got = rec.rows[0].Values[1].([]byte)
		}
		equal(t, c.content, string(got), c.want)
	}
}
