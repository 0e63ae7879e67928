package migrate

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/sqlite"
)

// maxEntryBytes is 256 times what the legacy store allowed. The JSON decoder limits nesting to 10,000.
const maxEntryBytes = 16 << 20

// decoder turns the entries of one namespace into rows, in one pass over the JSON.
type decoder struct {
	main    *sqlite.Table
	payload string
	root    *node

	json      jsontext.Decoder
	text      []byte
	rows      []sqlite.Row
	versioned bool
}

func newDecoder(namespace string) *decoder {
	d := &decoder{}
	d.main, d.payload, d.root = layout(namespace)
	return d
}

// decode gives the record its rows, or its flaw.
func (d *decoder) decode(rec *record) {
	err := d.parse(rec.original, false)
	if err != nil {
		if plain, repeats := withoutRepeats(rec.original); repeats {
			err = d.parse(plain, true)
		}
	}
	if err == nil {
		err = d.finish(rec)
	}
	if err != nil && !errors.As(err, &rec.flaw) {
		// The parser's own message can quote the value.
		rec.flaw = invalid("not valid JSON after byte %d of %d", d.json.InputOffset(), len(rec.original))
	}
}

func (d *decoder) parse(value []byte, repeatsRemoved bool) error {
	if len(value) > maxEntryBytes {
		return invalid("larger than %d MiB", maxEntryBytes>>20)
	}
	d.json.Reset(bytes.NewBuffer(value), lenient, jsontext.AllowDuplicateNames(repeatsRemoved))
	d.rows, d.versioned = []sqlite.Row{d.main.NewRow()}, false
	if err := d.value(d.root, d.rows[0]); err != nil {
		return err
	}
	if _, err := d.json.ReadToken(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, io.ErrUnexpectedEOF)
	}
	if !d.versioned {
		return invalid("the entry has no version")
	}
	return nil
}

func (d *decoder) value(n *node, row sqlite.Row) error {
	switch {
	case n.members == nil:
		return d.column(n, row)
	case d.json.PeekKind() == 'n':
		return d.json.SkipValue()
	}
	if err := d.open('{', n, "an object"); err != nil {
		return err
	}
	for d.json.PeekKind() != '}' {
		quoted, err := d.json.ReadValue()
		if err != nil {
			return err
		}
		name := d.unquote(quoted)
		switch member := n.members[string(name)]; {
		case n == d.root && string(name) == "version":
			err = d.version()
		case member == nil:
			err = d.json.SkipValue()
		case member.child != nil:
			err = d.parts(member)
		default:
			err = d.value(member, row)
		}
		if err != nil {
			return err
		}
	}
	_, err := d.json.ReadToken()
	return err
}

func (d *decoder) open(kind jsontext.Kind, n *node, want string) error {
	token, err := d.json.ReadToken()
	if err == nil && token.Kind() != kind {
		return invalid("%s is not %s", n.path, want)
	}
	return err
}

func (d *decoder) version() error {
	raw, err := d.json.ReadValue()
	if err != nil {
		return err
	}
	if number, _ := strconv.ParseFloat(string(raw), 64); number != 1 {
		return invalid("the entry's version is not 1")
	}
	d.versioned = true
	return nil
}

func (d *decoder) parts(n *node) error {
	if d.json.PeekKind() == 'n' {
		return d.json.SkipValue()
	}
	if !n.child.List {
		return d.part(n, n.child.NewRow())
	}
	if err := d.open('[', n, "a list"); err != nil {
		return err
	}
	for ordinal := int64(0); d.json.PeekKind() != ']'; ordinal++ {
		row := n.child.NewRow()
		row.Values[1] = ordinal
		if err := d.part(n, row); err != nil {
			return err
		}
	}
	_, err := d.json.ReadToken()
	return err
}

func (d *decoder) part(n *node, row sqlite.Row) error {
	if err := d.value(n, row); err != nil {
		return err
	}
	if n.members == nil && row.Values[n.column] == nil {
		return invalid("%s holds a null", n.path)
	}
	d.rows = append(d.rows, row)
	return complete(row, n.path+".")
}

func (d *decoder) column(n *node, row sqlite.Row) error {
	raw, err := d.json.ReadValue()
	if err != nil {
		return err
	}
	switch kind := row.Table.Columns[n.column].Kind; {
	case kind == sqlite.JSON:
		compact := raw.Clone()
		err = compact.Compact(lenient)
		row.Values[n.column] = string(compact)
	case raw.Kind() == 'n':
	case kind == sqlite.Text && raw.Kind() == '"':
		row.Values[n.column] = string(d.unquote(raw))
	case kind == sqlite.Text:
		return invalid("%s is not text", n.path)
	case raw.Kind() != '0':
		return invalid("%s is not a number", n.path)
	default:
		number, err := strconv.ParseFloat(string(raw), 64)
		whole, fits := sqlite.Truncate(number)
		switch {
		case err == nil && kind == sqlite.Real:
			row.Values[n.column] = number
		case err == nil && fits:
			row.Values[n.column] = whole
		default:
			return invalid("%s is out of range", n.path)
		}
	}
	return err
}

// unquote gives bytes that last until the next call or read. The decoder has checked the syntax, so the
// only error left is bad Unicode, which is replaced.
func (d *decoder) unquote(quoted jsontext.Value) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted) {
		return quoted[1 : len(quoted)-1]
	}
	d.text, _ = jsontext.AppendUnquote(d.text[:0], quoted)
	return d.text
}
