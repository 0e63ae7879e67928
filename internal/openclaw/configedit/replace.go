package configedit

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// errTorn marks a write in place that failed halfway.
var errTorn = errors.New("it may be half written, and its copy is in " + copiesDir)

// replace gives a file a new text, or fails with [ErrChanged] if it no longer holds the old one. Its owner, mode, ACL
// and other attributes stay. Where no new file can take its place with all those, it is written in place.
func (c copyFolder) replace(path, old, text string) error {
	if err := c.exchange(path, old, text); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(overwrite(file, old, text), file.Close()); err != nil {
		return err
	}
	if !holds(path, text) {
		return ErrChanged
	}
	return nil
}

// overwrite fills up with spaces, so that the file is sound after each step, and a full disk stops the first.
func overwrite(file *os.File, old, text string) error {
	now, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if string(now) != old {
		return ErrChanged
	}
	size := max(len(old), len(text))
	if _, err := file.WriteString(strings.Repeat(" ", size-len(old))); err != nil {
		return errors.Join(err, file.Truncate(int64(len(old))))
	}
	if _, err := file.WriteAt([]byte(text+strings.Repeat(" ", size-len(text))), 0); err != nil {
		return fmt.Errorf("%w; %w", err, errTorn)
	}
	if err := errors.Join(file.Truncate(int64(len(text))), file.Sync()); err != nil {
		return fmt.Errorf("%w; %w", err, errTorn)
	}
	return nil
}
