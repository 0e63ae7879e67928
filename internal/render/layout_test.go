package render

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/remit/remit/migrate"
)

func TestStylesDoNotMoveColumns(t *testing.T) {
	draw := func() string {
		var out strings.Builder
		rows{{graded("denied"), "検索", "a"}, {graded("allowed"), "b", "c"}}.write(&out, " ", "VERDICT", "TITLE", "WHY")
		return out.String()
	}
	const want = " VERDICT  TITLE  WHY\n denied   検索   a\n allowed  b      c\n"
	if got := draw(); got != want {
		t.Errorf("plain:\n%s", got)
	}
	text.EnableColors() // whatever NO_COLOR and TERM say here
	Colors(true)
	defer Colors(false)
	if got := draw(); !strings.Contains(got, "\x1b[31mdenied") || text.StripEscape(got) != want {
		t.Errorf("styled: %q", got)
	}
}

func TestProgressStaysOnOneLineAndIsErased(t *testing.T) {
	var out strings.Builder
	for done := range 20_001 {
		Progress(&out, migrate.Progress{Step: "Writing", Done: done, Total: 20_000})
	}
	drawn := out.String()
	n := strings.Count(drawn, "Writing")
	if n != 101 || strings.Contains(drawn, "\n") || !strings.Contains(drawn, "█| (20000/20000)") {
		t.Errorf("drew %d times, ending with %q", n, drawn[len(drawn)-120:])
	}
	out.Reset()
	Progress(&out, migrate.Progress{})
	if strings.TrimSpace(out.String()) != "" || out.Len() < 60 {
		t.Errorf("erased with %q", out.String())
	}
}

func TestJSONIsWhatAGoProgramWouldEncode(t *testing.T) {
	value := struct {
		None  []string        `json:"none"`
		Zero  int             `json:"zero,omitempty"`
		Map   map[string]bool `json:"map"`
		Text  string          `json:"text"`
		Given json.RawMessage `json:"given"`
	}{
		Map:   map[string]bool{"b": true, "a": false, "c": true},
		Text:  "<a> & \u2028",
		Given: json.RawMessage(`{"n":1.0,"s":"\u0041","l":[]}`),
	}
	var got, want strings.Builder
	must(t, JSON(&got, value))
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	must(t, encoder.Encode(value))
	if got.String() != want.String() {
		t.Errorf("got %s, want %s", &got, &want)
	}
}
