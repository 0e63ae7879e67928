//go:build unix

package web_test

import (
	"encoding/base64"
	"mime"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/api/rpc"
	"github.com/remit/remit/internal/testenv"
)

func (s *site) cookie() *http.Cookie {
	cookie, err := http.ParseSetCookie(send(s.t, http.MethodGet, s.at("/"), "").header.Get("Set-Cookie"))
	must(s.t, err)
	return cookie
}

func TestEveryRouteNeedsTheTokenOrItsCookie(t *testing.T) {
	t.Parallel()
	s, other := emptySite(t), emptySite(t)
	cookie := s.cookie()
	if !strings.HasPrefix(s.origin, "http://127.0.0.1:") || len(s.token) < 26 || s.token == other.token {
		t.Errorf("two starts gave %s and %s", s.at("/"), other.at("/"))
	}
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Value == s.token {
		t.Errorf("cookie: %s", cookie)
	}
	for path, want := range map[string]int{
		"/": 200, "/access": 200, "/flows": 200, "/decisions": 200, "/held": 200, "/runs": 200,
		"/agents": 200, "/static/main.js": 200,
		"/api/settings": 200,
		"/api/events":   200, "/api/rpc": 405, "/api/attachments/none": 404, "/static/": 404, "/static/..%2fserver.go": 404,
		"/absent": 404,
	} {
		for what, got := range map[string]response{
			"nothing":          send(t, http.MethodGet, s.origin+path, ""),
			"an empty token":   send(t, http.MethodGet, s.origin+path+"?token=", ""),
			"another's token":  send(t, http.MethodGet, s.origin+path+"?token="+other.token, ""),
			"another's cookie": send(t, http.MethodGet, s.origin+path, "", "Cookie", cookie.Name+"="+other.cookie().Value),
			"a bare POST":      send(t, http.MethodPost, s.origin+path, "{}"),
		} {
			if got.status != http.StatusUnauthorized || got.header.Get("Set-Cookie") != "" {
				t.Errorf("%s with %s: %+v", path, what, got)
			}
		}
		for _, got := range []response{
			send(t, http.MethodGet, s.at(path), ""),
			send(t, http.MethodGet, s.origin+path, "", "Cookie", cookie.Name+"="+cookie.Value),
		} {
			policy := got.header.Get("Content-Security-Policy")
			if got.status != want || !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
				got.header.Get("Referrer-Policy") != "no-referrer" {
				t.Errorf("%s: status %d, want %d; headers %v", path, got.status, want, got.header)
			}
		}
	}
}

func TestRequestsThatThePageDidNotMakeAreRefused(t *testing.T) {
	t.Parallel()
	s := emptySite(t, "--as", api.Write)
	cookie, port := s.cookie(), s.origin[strings.LastIndex(s.origin, ":"):]
	create := request(t, "workboard.cards.create", object{"title": "Made by a request"})
	for _, c := range []struct {
		name, body string
		headers    []string
		want       int
	}{
		{
			"a rebound name", create, []string{"Host", "rebound.example" + port, "Origin", "http://rebound.example" + port}, 403,
		},
		{"another site", create, []string{"Origin", "https://elsewhere.example"}, 403},
		{"another port", create, []string{"Origin", "http://127.0.0.1:1"}, 403},
		{"a sandboxed frame", create, []string{"Origin", "null"}, 403},
		{"no origin", create, nil, 403},
		{"a form", create, []string{"Origin", s.origin, "Content-Type", "text/plain"}, 415},
		{"too much", create + strings.Repeat(" ", rpc.MaxLineBytes), []string{"Origin", s.origin}, 413},
		{"long headers", create, []string{"Origin", s.origin, "Padding", strings.Repeat("x", 80<<10)}, 431},
		{"the page", create, []string{"Origin", s.origin}, 200},
		{"the page as localhost", create, []string{"Host", "localhost" + port, "Origin", "http://localhost" + port}, 200},
	} {
		headers := append([]string{"Cookie", cookie.Name + "=" + cookie.Value, "Content-Type", "application/json"},
			c.headers...)
		if got := send(t, http.MethodPost, s.origin+"/api/rpc", c.body, headers...); got.status != c.want {
			t.Errorf("%s: %d %s, want %d", c.name, got.status, got.body, c.want)
		}
	}
	if cards := payload[api.BoardView](s, "remit.board", nil).Cards; len(cards) != 2 {
		t.Errorf("want only the page's two cards, got %+v", cards)
	}
	embedded := send(t, http.MethodGet, s.origin+"/api/settings", "", "Cookie", cookie.Name+"="+cookie.Value,
		"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "script")
	if embedded.status != http.StatusForbidden {
		t.Errorf("another port's script tag: %+v", embedded)
	}
}

func TestTheServerIsReadOnlyByDefault(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, op := range api.All() {
		answer := s.call(op.Name, object{"title": "A card", "as": "operator.admin"})
		refused := !answer.OK && strings.Contains(answer.Error.Message, "--as operator.write")
		if refused != (op.Scope != api.Read) {
			t.Errorf("%s, which needs %s: %+v", op.Name, op.Scope, answer.Error)
		}
	}
	result := s.stop()
	if result.Exit != 0 || strings.Count(result.Stdout, "\n") != 1 ||
		!strings.Contains(result.Stderr, "--as operator.write allows changes") {
		t.Errorf("the server ended with %+v", result)
	}
	if files, err := os.ReadDir(s.state); err != nil || len(files) > 0 {
		t.Errorf("reading left %v in the state directory (%v)", files, err)
	}
}

func TestAnAttachmentDownloadsWhateverItsType(t *testing.T) {
	t.Parallel()
	s := example(t)
	const content = "<script>alert(1)</script>"
	card := s.elsewhere("workboard.cards.attachments.add", object{
		"id": guideCard, "fileName": `..\..\"résumé".html`, "mimeType": "text/html",
		"contentBase64": base64.StdEncoding.EncodeToString([]byte(content)),
	})
	got := send(t, http.MethodGet, s.at("/api/attachments/"+card.Metadata.Attachments[0].ID), "")
	kind, params, err := mime.ParseMediaType(got.header.Get("Content-Disposition"))
	must(t, err)
	if got.body != content || kind != "attachment" || params["filename"] != `"résumé".html` ||
		got.header.Get("Content-Type") != "application/octet-stream" ||
		got.header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("got %+v", got)
	}
}

func TestServeSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for want, args := range map[string][]string{
		"--port 0 takes any free port": {"serve", "--port", s.origin[strings.LastIndex(s.origin, ":")+1:]},
		"operator.write":               {"serve", "--as", "root"},
		"absent":                       {"serve", "--state-dir", "absent"},
		"HOST=GATEWAY":                 {"serve", "--path-map", "half"},
		"go with --serve":              {"demo", "--port", "1"},
	} {
		got := testenv.Run(t, s.command(args...))
		if got.Exit != 2 || got.Stdout != "" || !strings.Contains(got.Stderr, want) {
			t.Errorf("%q: %+v, want exit 2 and %q", args, got, want)
		}
	}
}
