// Package nextstep spells the shell commands that the terminal and the page both offer.
package nextstep

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

var bareWord = regexp.MustCompile(`^"[a-z]+"$`)

// ConfigCommand is the shell command that makes one change to OpenClaw's config.
func ConfigCommand(sh shell.Shell, setting policy.Setting) string {
	encoded, _ := json.Marshal(setting.Value, lenient.JSON, jsontext.EscapeForHTML(false)) // it was decoded from JSON
	value := string(encoded)
	if bareWord.MatchString(value) {
		value = strings.Trim(value, `"`)
	}
	key := configdoc.Key(setting.Path).String()
	return sh.OpenClaw("config set", key, value)
}
