package shell_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv/wording"
)

var command = regexp.MustCompile(`(^|[^\w/.-])(remit (approve|approvals|audit|check|decisions|doctor|plugin|policy|` +
	`runs|sandbox|serve --|tasks|undo|workboard)|openclaw (config|database|doctor|gateway|plugins|sandbox|sessions)|` +
	`docker (rm|pull|build))\b`)

// mentions are parts of the texts that name a command which is not to be run on this installation.
var mentions = []string{
	"give a report of remit audit", "it does not answer to remit plugin", "docker compose exec",
	"the cards for which remit check gives", "remit check CARD --input prints",
}

func TestNoTextSpellsOutACommand(t *testing.T) {
	built := 0
	for _, text := range wording.Texts(t) {
		isMention := slices.ContainsFunc(mentions, func(part string) bool { return strings.Contains(text.Typed, part) })
		switch {
		case isMention:
		case command.MatchString(text.Typed):
			t.Errorf("%s: build the command in %q with a shell.Shell", text.File, text.Typed)
		case command.MatchString(text.Whole):
			built++
		}
	}
	if built == 0 {
		t.Error("no command was found in the sources")
	}
}
