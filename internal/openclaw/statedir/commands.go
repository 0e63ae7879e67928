package statedir

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/remit/remit/internal/term"
)

// Prefix is what a kind of command needs before it, to act on this installation from a new shell.
type Prefix struct {
	// Pattern has two groups: what stands before such a command, and its start. Go and JavaScript read it alike.
	Pattern string `json:"pattern"`
	Text    string `json:"text"`
}

// Prefixes is empty for the installation and the engine that a new shell would find.
func (s State) Prefixes() []Prefix {
	set := func(name, value string) string {
		if runtime.GOOS == "windows" {
			return fmt.Sprintf("$env:%s='%s'; ", name, strings.ReplaceAll(term.Clean(value), "'", "''"))
		}
		return name + "=" + term.ShellWord(value) + " "
	}
	var own string
	if s.Profile != "" {
		own += set("OPENCLAW_PROFILE", s.Profile)
	}
	if s.Home != s.UserHome {
		own += set("OPENCLAW_HOME", s.Home)
	}
	if s.Dir != (State{Home: s.Home}).environmentDir() {
		own += set("OPENCLAW_STATE_DIR", s.Dir)
	}
	if s.ConfigPath != s.usualConfig() {
		own += set("OPENCLAW_CONFIG_PATH", s.ConfigPath)
	}
	const outsideAPath = `(^|[^\w/\\.-])`
	prefixes := []Prefix{}
	if own != "" {
		const ours = "doctor|undo|check|audit|plugin|policy|workboard|tasks|decisions|runs|approve|approvals|sandbox|serve --"
		prefixes = append(prefixes, Prefix{
			outsideAPath + `(remit (?:` + ours + `)|openclaw (?:config|gateway|plugins|doctor|sandbox|database))\b`, own,
		})
	}
	if host := s.getenv("DOCKER_HOST"); host != "" {
		prefixes = append(prefixes, Prefix{outsideAPath + `(docker (?:rm|pull|build))\b`, set("DOCKER_HOST", host)})
	}
	return prefixes
}

// Pasteable makes each command in a text work when it is pasted into a new shell.
func (s State) Pasteable(text string) string {
	for _, prefix := range s.Prefixes() {
		text = regexp.MustCompile(prefix.Pattern).ReplaceAllString(
			text, "${1}"+strings.ReplaceAll(prefix.Text, "$", "$$")+"${2}",
		)
	}
	return text
}
