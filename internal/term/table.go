package term

import (
	"fmt"
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Table writes aligned columns with no borders. A nil header is left out.
// Cells may be styled, so the caller passes foreign text through [Clean] first.
func Table(w io.Writer, indent string, header []string, rows [][]string) {
	t := table.NewWriter()
	t.SetStyle(table.Style{Box: table.BoxStyle{PaddingRight: "  "}})
	if header != nil {
		t.AppendRow(cells(header, func(cell string) string { return Dim(cell) }))
	}
	for _, row := range rows {
		t.AppendRow(cells(row, func(cell string) string { return cell }))
	}
	for line := range strings.Lines(t.Render()) {
		fmt.Fprintln(w, indent+strings.TrimRight(line, " \n"))
	}
}

func cells(row []string, style func(string) string) table.Row {
	out := make(table.Row, len(row))
	for i, cell := range row {
		out[i] = style(cell)
	}
	return out
}

// Cut shortens text to a width in terminal cells.
func Cut(s string, width int) string { return text.Snip(s, width, "…") }

// Brief is [Clean] and [Cut].
func Brief(s string, width int) string { return Cut(Clean(s), width) }
