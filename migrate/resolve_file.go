package migrate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/sqlite"
)

// asStored turns a corrected record, as an editor saved it, into the form of its source.
// Its errors quote none of it.
func asStored(source string, file []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, invalid("it is not UTF-8, or UTF-16 with a byte order mark")
	}
	var members map[string]jsontext.Value
	err = json.Unmarshal(text, &members, lenient)
	if syntax := new(jsontext.SyntacticError); errors.As(err, &syntax) {
		before := text[:min(syntax.ByteOffset, int64(len(text)))]
		what := "it is not valid JSON"
		if errors.Is(err, jsontext.ErrDuplicateName) {
			what = "it repeats a field"
		}
		line, column := configdoc.PlaceAfter(string(before))
		return nil, invalid("%s at line %d, column %d", what, line, column)
	} else if err != nil {
		return nil, invalid("it is not a JSON object")
	}
	payload := map[string]string{cardsSource: "card", boardsSource: "board", subscriptionsSource: "subscription"}[source]
	if payload != "" && members[payload] == nil {
		return fmt.Appendf(nil, `{"version":1,%q:%s}`, payload, text), nil
	}
	return text, nil
}

// decodeRow reads a flow, task or delivery state that is kept as JSON by column name.
func (h *home) decodeRow(ctx context.Context, kept *keptRecord, text []byte) ([]sqlite.Row, error) {
	into := homes[kept.Source]
	var columns fields
	if into == nil || json.Unmarshal(text, &columns, lenient) != nil || columns == nil {
		return nil, invalid("it is not a JSON object of columns")
	}
	into, err := withLaterColumns(ctx, h.conn, into)
	if err != nil {
		return nil, err
	}
	row, why := columns.row(into)
	if why != nil {
		return nil, why
	}
	if key := into.Columns[0].Name; row.Text(key) != kept.Key {
		return nil, invalid("%s differs from the held record's key", key)
	}
	for _, column := range into.Columns {
		if text := row.Text(column.Name); column.Kind == sqlite.JSON && text != "" &&
			!jsontext.Value(text).IsValid(lenient, allowRepeats) {
			return nil, invalid("%s does not hold valid JSON", column.Name)
		}
	}
	return []sqlite.Row{row}, nil
}
