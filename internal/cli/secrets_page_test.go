//go:build slow && unix

package cli

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// routeVisits gives, for each pattern that the server handles, the paths to get and what each shows.
var routeVisits = map[string]map[string]string{
	"GET /": {
		"/": "<html", "/access": "<html", "/flows": "<html", "/decisions": "<html", "/held": "<html",
	},
	"GET /static/":      {"/static/main.js": "import"},
	"GET /api/settings": {"/api/settings": "stateDir"},
	"GET /api/events":   {"/api/events": "revision"},
	"GET /api/attachments/{id}": {
		"/api/attachments/file": `(?s)\[redacted\]\.log.*hi$`, "/api/attachments/gone": "no such attachment",
	},
	"POST /api/rpc": nil, // once for each operation
}

// routes reads the server's source, since a ServeMux does not list its patterns.
func routes(t *testing.T) (patterns []string) {
	sources, err := filepath.Glob("../../internal/api/web/*.go")
	check(t, err)
	for _, path := range sources {
		source, err := os.ReadFile(path)
		check(t, err)
		for _, match := range regexp.MustCompile(`\.Handle(?:Func)?\("?([^",]*)`).FindAllSubmatch(source, -1) {
			if !strings.HasSuffix(path, "_test.go") {
				patterns = append(patterns, string(match[1]))
			}
		}
	}
	return patterns
}

func everyRoute(t *testing.T, original *site) {
	s := original.copy(t)
	first, stop := testenv.Serve(t, s.command(t, "serve --as operator.admin"))
	address, err := url.Parse(first)
	check(t, err)
	// fetch gives the headers and the body; of a stream, the first event.
	fetch := func(method, path, body string) string {
		request, err := http.NewRequest(method, "http://"+address.Host+path+"?"+address.RawQuery, strings.NewReader(body))
		check(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		defer response.Body.Close()
		if response.Header.Get("Content-Type") == "text/event-stream" {
			event, err := bufio.NewReader(response.Body).ReadString('}')
			check(t, err)
			return fmt.Sprint(response.Header, event)
		}
		content, err := io.ReadAll(response.Body)
		check(t, err)
		return fmt.Sprint(response.Header, string(content))
	}

	covers(t, "route", routes(t), routeVisits)
	for _, visits := range routeVisits {
		for path, shows := range visits {
			s.checkAnswer(t, "GET "+path, fetch(http.MethodGet, path, ""), shows)
		}
	}
	// The page is an operator's, who needs no token, so not even a claim gives one.
	callEveryOperation(t, s, original, 0, func(frame string) string { return fetch(http.MethodPost, "/api/rpc", frame) })

	ended := stop()
	s.checkOutput(t, "remit serve", ended)
	if ended.Exit != 0 || strings.Count(ended.Stdout+ended.Stderr, address.Query().Get("token")) != 1 {
		t.Errorf("want exit 0, and the page's token in the address alone: %+v", ended)
	}
}
