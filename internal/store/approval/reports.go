package approval

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// A card does not say who wrote an entry. So the digests of what its own worker reports are kept
// beside its approval, one on each line, and those texts do not void it.
const reportsSuffix = ".reports"

const maxReportsBytes = 4 << 20

// NoteReport does nothing for a card with no approval.
func NoteReport(state statedir.State, cardID string, digests ...string) error {
	file, err := os.OpenFile(pathOf(state, cardID)+reportsSuffix, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info, failed := file.Stat(); failed == nil && info.Size() < maxReportsBytes/2 {
		_, err = file.WriteString(strings.Join(digests, "\n") + "\n")
	}
	return errors.Join(err, file.Close())
}

func reportsOf(state statedir.State, cardID string) []string {
	// without them, a report voids the approval
	text, _ := lenient.ReadText(pathOf(state, cardID)+reportsSuffix, maxReportsBytes)
	return strings.Fields(text)
}
