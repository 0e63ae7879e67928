package grants

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const maxBytes = 8 << 20

// Path is where an installation has its grants.
func Path(state statedir.State) string { return state.Path(statedir.RemitDir, "grants.json5") }

// Read gives the file with its mistakes, which are never an error. An agent that is not in the roster is a mistake,
// unless the roster is nil. A draft of the file, or else a proposed one, is read in its place.
func Read(state statedir.State, roster []string) File {
	if text, drafted := state.Drafts[Path(state)]; drafted {
		return Parse(state, text, roster)
	}
	text, found, err := readText(source(state))
	if err != nil {
		return unreadable(source(state), err)
	}
	if !found {
		return File{}
	}
	return Parse(state, text, roster)
}

func source(state statedir.State) string { return cmp.Or(state.ProposedGrants, Path(state)) }

func unreadable(path string, why error) File {
	file := File{Found: true, Path: path}
	file.addMistake(0, "", fmt.Sprintf("the file cannot be read: %v", why))
	return file
}

func readText(path string) (text string, found bool, err error) {
	text, err = lenient.ReadText(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if target, err := os.Readlink(path); err == nil {
			return "", true, fmt.Errorf("it is a link to %s, which does not exist", target)
		}
		return "", false, nil
	}
	if failed, named := errors.AsType[*fs.PathError](err); named {
		err = failed.Err
	}
	return text, true, err
}
