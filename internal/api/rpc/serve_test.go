package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

type reply struct {
	Type    string
	ID      any
	OK      bool
	Payload any
	Error   struct {
		Code, Message string
		Details       map[string]any
	}
}

// newSession has an empty board, no engine and no Gateway, and a clock that moves on with each transaction.
func newSession(t *testing.T, as string) *api.Session {
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(dir, "no-engine.sock"))
	t.Setenv("OPENCLAW_GATEWAY_PORT", fmt.Sprint(testenv.FreePort(t)))
	t.Setenv("OPENCLAW_GATEWAY_URL", "")
	t.Setenv("OPENCLAW_CONFIG_PATH", "")
	session, err := api.Open(statedir.Location{StateDir: dir}, as, func(note string) { t.Log(note) })
	if err != nil {
		t.Fatal(err)
	}
	now := time.Now()
	session.Clock = func() time.Time {
		now = now.Add(20 * time.Millisecond)
		return now
	}
	return session
}

func exchange(t *testing.T, session *api.Session, input string) (replies []reply) {
	t.Helper()
	var out bytes.Buffer
	if err := Serve(t.Context(), session, strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		var r reply
		if err := json.Unmarshal(line, &r); err != nil || r.Type != "res" {
			t.Fatalf("%s: %v", line, err)
		}
		replies = append(replies, r)
	}
	return replies
}

func frame(method, params string) string {
	return fmt.Sprintf(`{"type":"req","id":"1","method":%q,"params":%s}`, method, params)
}

func TestBadLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	const stats = "workboard.cards.stats"
	session := newSession(t, api.Read)
	for _, c := range []struct{ line, id, says string }{
		{"hello", "invalid", "not valid JSON"},
		{"\xff\xfe", "invalid", "UTF-8"},
		{frame(stats, `{"token":"hush"hush}`), "1", "not valid JSON"},
		{`{"type":"req","id":7,`, "7", "not valid JSON"},
		{frame(stats, "{}") + frame(stats, "{}"), "1", "more than one"},
		{frame(stats, `{"hush":1,"hush":2}`), "1", "twice"},
		{frame(stats, "{\"a\":\"caf\xe9\"}"), "1", "UTF-8"},
		{frame(stats, `{"a":"`+strings.Repeat("x", MaxLineBytes)+`"}`), "1", "longer"},
		{strings.Repeat(" ", MaxLineBytes+1), "invalid", "longer"},
		{frame(stats, strings.Repeat("[", 100_000)), "1", "deeper"},
		{frame(stats, "[]"), "1", "params"},
		{frame("", "{}"), "1", "needs a method"},
		{frame("workboard.cards.get", "{}"), "1", "unknown method: workboard.cards.get"},
		{`{"type":"req","method":"id","params":{"id":"inner"}}`, "invalid", "needs an id"},
		{`{"type":"res","id":"1"}`, "1", "type"},
		{`["id","1"]`, "invalid", "type"},
		{"null", "invalid", "type"},
	} {
		got := exchange(t, session, c.line+"\n"+frame(stats, "null"))
		if len(got) != 2 || got[0].OK || !got[1].OK {
			t.Errorf("%.80s: %+v", c.line, got)
			continue
		}
		why := got[0].Error
		if fmt.Sprint(got[0].ID) != c.id || why.Code != "INVALID_REQUEST" || !strings.Contains(why.Message, c.says) ||
			strings.Contains(why.Message, "hush") {
			t.Errorf("%.80s: %+v", c.line, got[0])
		}
	}
}

func TestInputAsEditorsSaveIt(t *testing.T) {
	session := newSession(t, "operator.admin")
	line := frame("workboard.cards.create", `{"title":"Café 🚀"}`)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line + "\r\n" + line + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, input := range map[string]string{
		"marks":        "\uFEFF" + line + "\n\uFEFF" + line + "\n",
		"CRLF":         line + "\r\n" + line + "\r\n",
		"blank lines":  "\n \t\r\n" + line + " \n\n" + line,
		"UTF-16":       utf16,
		"at the limit": line + strings.Repeat(" ", MaxLineBytes-len(line)) + "\r\n" + line,
	} {
		got := exchange(t, session, input)
		if len(got) != 2 || strings.Count(fmt.Sprint(got), "title:Café 🚀") != 2 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestErrorsHaveTheGatewaysCodes(t *testing.T) {
	session := newSession(t, "operator.admin")
	created := exchange(t, session,
		frame("workboard.cards.create", `{"title":"A","metadata":{"claim":{"ownerId":"a","token":"hush"}}}`))[0]
	id := created.Payload.(map[string]any)["card"].(map[string]any)["id"].(string)

	got := exchange(t, session,
		frame("workboard.cards.move", `{"id":"`+id+`","status":"done","expectedUpdatedAt":1}`))[0].Error
	card := fmt.Sprint(got.Details["card"])
	if got.Code != "workboard_conflict" || got.Details["type"] != "workboard_card_conflict" ||
		!strings.Contains(card, id) || strings.Contains(card, "hush") {
		t.Errorf("conflict: %+v", got)
	}
	got = exchange(t, session, frame("workboard.cards.move", `{"id":"gone","status":"done"}`))[0].Error
	if got.Code != "workboard_error" || got.Details != nil {
		t.Errorf("refusal: %+v", got)
	}
	got = exchange(t, newSession(t, api.Read), frame("workboard.cards.create", `{"title":"A"}`))[0].Error
	if got.Code != "FORBIDDEN" ||
		fmt.Sprint(got.Details) != "map[code:MISSING_SCOPE missingScope:operator.write requiredScopes:[operator.write]]" {
		t.Errorf("scope: %+v", got)
	}
}

func TestAnswersBeforeTheInputEndsAndStopsWhenCancelled(t *testing.T) {
	session := newSession(t, api.Read)
	in, requests := io.Pipe()
	responses, out := io.Pipe()
	defer requests.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() { ended <- Serve(ctx, session, in, out) }()
	fmt.Fprintln(requests, "{")
	if line, err := bufio.NewReader(responses).ReadString('\n'); err != nil || !strings.Contains(line, `"ok":false`) {
		t.Errorf("%s: %v", line, err)
	}
	cancel()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func FuzzReadRequests(f *testing.F) {
	for _, seed := range []string{
		frame("m", `{"a":[1,"\ud83d",1e999]}`), "\uFEFF{}\r\n\n[", `{"id":-1.5e3,"type":"req","method":"m"}`,
		"\xff\xfe{\x00\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		var last request
		err := readRequests(strings.NewReader("\n"+input+"\n"+frame("last", "{}")), func(req request) bool {
			last = req
			if !json.Valid(req.id) || req.problem == nil && req.method == "" {
				t.Errorf("read %+v", req)
			}
			return true
		})
		if err != nil || last.method != "last" || last.problem != nil {
			t.Errorf("the line after the input is read as %+v: %v", last, err)
		}
	})
}
