package runs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/store/record"
)

// ErrNoRun is for a name that fits none, or several.
var ErrNoRun = errors.New("no one run")

// Find takes a run's id from OpenClaw or from remit, or the start of either.
func (b *Book) Find(name string) (record.RunFile, error) {
	var whole, begun []record.RunFile
	for _, file := range b.Files {
		switch run := file.Run; {
		case name == "":
		case run.RunID == name || run.ID == name:
			whole = append(whole, file)
		case strings.HasPrefix(run.RunID, name) || strings.HasPrefix(run.ID, name):
			begun = append(begun, file)
		}
	}
	if len(whole) == 0 {
		whole = begun
	}
	if len(whole) != 1 {
		return record.RunFile{}, fmt.Errorf("%w has the id %q", ErrNoRun, name)
	}
	return whole[0], nil
}
