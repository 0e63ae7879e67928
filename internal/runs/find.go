package runs

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/internal/store/record"
)

// ErrNoRun is returned by [Book.Find] for a name that fits none, or several.
var ErrNoRun = errors.New("no one run")

// shownCandidates bounds the runs that an error lists.
const shownCandidates = 10

type noRun string

func (e noRun) Error() string { return string(e) }
func (noRun) Unwrap() error   { return ErrNoRun }

// Find takes a run's id from OpenClaw or from remit, or the start of either.
func (b *Book) Find(name string) (record.RunFile, error) {
	name = strings.TrimSpace(name)
	var whole, begun, ofCard []record.RunFile
	for _, file := range b.Files {
		switch run := file.Run; {
		case name == "":
		case run.RunID == name || run.ID == name:
			whole = append(whole, file)
		case hasPrefixFolded(run.RunID, name) || hasPrefixFolded(run.ID, name):
			begun = append(begun, file)
		case hasPrefixFolded(run.CardID, name):
			ofCard = append(ofCard, file)
		}
	}
	if len(whole) == 0 {
		whole = begun
	}
	switch {
	case len(whole) == 1:
		return whole[0], nil
	case len(whole) > 1:
		return record.RunFile{}, noRun(fmt.Sprintf("%q fits %d runs; name one of them:%s",
			name, len(whole), candidates(whole)))
	case len(ofCard) > 0:
		return record.RunFile{}, noRun(fmt.Sprintf("%q is a card; name one of its runs:%s", name, candidates(ofCard)))
	}
	return record.RunFile{}, noRun(fmt.Sprintf("no run has the id %q; %s lists them", name, b.State.Shell().Remit("runs")))
}

func hasPrefixFolded(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func candidates(files []record.RunFile) string {
	var list strings.Builder
	for _, file := range files[:min(len(files), shownCandidates)] {
		run := file.Run
		line := fmt.Sprintf("%s  %s  %s", run.ID, run.StartedAt.Local().Format(time.DateTime), run.SessionKey)
		list.WriteString("\n" + strings.TrimSpace(line))
	}
	if more := len(files) - shownCandidates; more > 0 {
		fmt.Fprintf(&list, "\nand %d older", more)
	}
	return list.String()
}
