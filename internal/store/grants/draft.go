package grants

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

// ErrChanged is returned by [Draft.Save] when another edit came between.
var ErrChanged = errors.New("the grants have changed meanwhile; nothing was written, so run the command again")

// Draft is an edit of the file that is not yet saved.
type Draft struct {
	names
	state     statedir.State
	found     bool
	stored    []byte
	old, text string
	discard   bool
}

// Open starts an edit of the installation's file, which need not exist. It fails for one that cannot be edited.
// Other mistakes are in [Draft.Before].
func Open(state statedir.State, roster []string) (*Draft, error) {
	state.ProposedGrants = ""
	d := &Draft{names: newNames(state, roster), state: state}
	_, found, err := readText(Path(state))
	if found && err == nil {
		d.stored, err = os.ReadFile(Path(state))
	}
	if err == nil {
		d.old, err = encodingOf(d.stored).NewDecoder().String(string(d.stored))
	}
	if err != nil {
		return nil, errors.New(unreadable(Path(state), err).Problem())
	}
	d.found, d.text = found, d.old
	root, err := json5edit.Parse(d.text)
	if !isEmpty(err) && (err != nil || !root.IsObject() || versionOf(root) > version) {
		return nil, errors.New(d.Before().Problem())
	}
	return d, nil
}

func isEmpty(parseErr error) bool {
	syntax, broken := errors.AsType[*json5edit.SyntaxError](parseErr)
	return broken && syntax.Empty
}

// encodingOf leaves any text but UTF-16 as its bytes, so that a comment in another encoding stays as it was.
func encodingOf(stored []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(stored, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(stored, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// Before is the file as it was opened.
func (d *Draft) Before() File {
	if !d.found {
		return File{}
	}
	return Parse(d.state, d.old, d.roster)
}

// After is the file as it would be saved.
func (d *Draft) After() File {
	if !d.Changed() {
		return d.Before()
	}
	if d.discard {
		return File{}
	}
	return Parse(d.state, d.text, d.roster)
}

// Text is that of [Draft.After], for [statedir.Location.Drafts].
func (d *Draft) Text() string { return d.text }

// Changed reports whether there is anything to save.
func (d *Draft) Changed() bool { return d.text != d.old }

// Save writes the draft in one step and records who did. The text that it displaces is kept beside the file.
func (d *Draft) Save(ctx context.Context, author Author) error {
	if !d.Changed() {
		return nil
	}
	if after := d.After(); len(after.Mistakes) > len(d.Before().Mistakes) {
		return fmt.Errorf("the edit would leave a mistake, so nothing was written: %s", after.Problem())
	}
	data, err := encodingOf(d.stored).NewEncoder().Bytes([]byte(d.text))
	if err != nil {
		return err
	}
	if len(data) > maxBytes {
		return fmt.Errorf("%s would be larger than %d MiB, so nothing was written", Path(d.state), maxBytes>>20)
	}
	return withHistory(ctx, d.state, func(history *history) error {
		if err := history.notice(); err != nil {
			return err
		}
		if err := d.write(data); err != nil {
			return err
		}
		if err := history.record(author.change()); err != nil {
			return fmt.Errorf("the grants were changed, but that could not be recorded: %w", err)
		}
		return nil
	})
}

func (d *Draft) write(data []byte) error {
	path := Path(d.state)
	if !d.isCurrent() {
		return ErrChanged
	}
	if d.found {
		if err := store.Replace(path+".bak", d.stored); err != nil {
			return fmt.Errorf("keep a copy of the grants: %w", err)
		}
	}
	// An editor takes no lock, and keeping the copy took time.
	if !d.isCurrent() {
		return ErrChanged
	}
	if d.discard {
		return os.Remove(path)
	}
	if err := store.Rewrite(path, data); err != nil {
		return fmt.Errorf("write the grants: %w", err)
	}
	return nil
}

func (d *Draft) isCurrent() bool {
	if !d.found {
		_, err := os.Lstat(Path(d.state))
		return errors.Is(err, fs.ErrNotExist)
	}
	now, err := os.ReadFile(Path(d.state))
	return err == nil && slices.Equal(now, d.stored)
}
