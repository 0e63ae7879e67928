package diff

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
)

// files reads the step's contents. A nil screen lets secrets through.
func (s step) files(secrets *screen) []File {
	base := File{Change: s.change.Change, By: s.change.By, Also: append([]string{}, s.change.Also...), Hunks: []Hunk{}}
	if s.edit != nil {
		base.By, base.Also = s.edit.By, append(base.Also, s.edit.Also...)
	}
	before, after, err := s.read()
	if err != nil {
		base.Hidden, base.Note = Gone, err.Error()
		return []File{base}
	}
	secret := secrets.why(s.path, before, after)
	if before.Side != nil && after.Side != nil && before.Kind != after.Kind {
		return []File{compare(base, before, version{}, secret), compare(base, version{}, after, secret)}
	}
	return []File{compare(base, before, after, secret)}
}

// compare takes two versions of one kind, or one and nothing.
func compare(file File, before, after version, secret string) File {
	file.Before, file.After, file.Change = before.Side, after.Side, "changed"
	if before.Side == nil {
		file.Change = "added"
	} else if after.Side == nil {
		file.Change = "removed"
	}
	lost := cmp.Or(before.lost, after.lost)
	switch {
	case before.closed || after.closed:
		file.Note = "the files in it are not followed"
	case lost != "":
		file.Hidden, file.Note = Gone, lost
	case before.text == after.text:
		// Only its mode changed, or it is empty.
		if file.Change != "changed" {
			before.name()
			after.name()
		}
	case secret != "":
		file.Hidden, file.Note = Secret, "it looks secret: "+secret
	case strings.ContainsRune(before.text, 0) || strings.ContainsRune(after.text, 0):
		file.Hidden, file.Note = Binary, "it is not text"
	default:
		before.name()
		after.name()
		file.Hunks = hunksOf(before.text, after.text)
	}
	for _, hunk := range file.Hunks {
		for _, part := range hunk.Lines {
			switch part.sign {
			case '+':
				file.Added += countLines(part.text)
			case '-':
				file.Removed += countLines(part.text)
			}
		}
	}
	return file
}

// name gives the side the id that Git would.
func (v version) name() {
	if v.Side == nil {
		return
	}
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(v.text))
	_, _ = io.WriteString(hash, v.text)
	v.Blob = hex.EncodeToString(hash.Sum(nil))
}
