package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/remit/remit/migrate"
)

// Progress draws how far a migration is, on one line of a terminal. Its zero value erases the line.
func Progress(w io.Writer, p migrate.Progress) {
	const barWidth, lineWidth = 15, 72
	line := p.Step
	if p.Total > 0 {
		if p.Done%max(p.Total/100, 1) != 0 {
			return // a hundred times for a step is enough
		}
		line += fmt.Sprintf(" |%-*s| (%d/%d)", barWidth, strings.Repeat("█", barWidth*p.Done/p.Total), p.Done, p.Total)
	}
	fmt.Fprintf(w, "\r%-*s\r", lineWidth, line)
}
