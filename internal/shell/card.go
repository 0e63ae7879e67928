package shell

import "regexp"

var (
	commandOnAnyCard = regexp.MustCompile(`(\bremit(?: [a-z][a-z-]*)+) CARD\b`)
	plainCardID      = regexp.MustCompile(`^\w[\w-]*$`)
)

// ForCard puts a card's id for the word CARD into the commands of a fix, which a rule words once for all cards.
// An id that would need quotes is none that OpenClaw made, and is left to the reader.
func ForCard(id, fix string) string {
	if !plainCardID.MatchString(id) {
		return fix
	}
	return commandOnAnyCard.ReplaceAllString(fix, "${1} "+id)
}
