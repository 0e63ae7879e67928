package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/fatih/color"
	"github.com/moby/sys/atomicwriter"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
)

// auditReceipt is what stdout gets when the report goes to a file.
type auditReceipt struct {
	Output  string `json:"output"`
	Summary string `json:"summary"`
}

func (f *auditFlags) write(a *app, result audit.Result) error {
	if f.output != "" || f.format != "text" {
		color.NoColor = true
	}
	if f.output == "" {
		a.printed = true
		out := bufio.NewWriter(a.stdout)
		if err := f.render(out, result); err != nil {
			return err
		}
		return out.Flush()
	}
	var file bytes.Buffer
	if err := f.render(&file, result); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(f.output, file.Bytes(), 0o600); err != nil {
		return fmt.Errorf("write %s: %w", f.output, err)
	}
	receipt := auditReceipt{f.output, report.AuditSummary(result)}
	return a.print(receipt, func(w io.Writer) { fmt.Fprintf(w, "Wrote %s: %s\n", term.Clean(receipt.Output), receipt.Summary) })
}

func (f *auditFlags) render(w io.Writer, result audit.Result) error {
	switch f.format {
	case "json":
		return writeJSON(w, result)
	case "sarif":
		return report.AuditSARIF(w, result)
	case "html":
		return report.AuditHTML(w, result)
	}
	report.AuditText(w, result)
	return nil
}
