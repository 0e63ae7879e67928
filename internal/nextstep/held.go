package nextstep

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/migrate"
)

// HeldStep is what to do next about a held record.
type HeldStep struct {
	Name    string `json:"name"` // as the commands take it
	Command string `json:"command"`
	// Otherwise names the other choice, where there is one.
	Otherwise string `json:"otherwise,omitzero"`
	// ExportFile is the file that the command writes, if it writes one.
	ExportFile string `json:"exportFile,omitzero"`
}

// ForHeld gives one step for each record that [migrate.ListHeld] gave for a prefix, in their order.
func ForHeld(sh shell.Shell, held []migrate.HeldRecord, prefix string) []HeldStep {
	underKey := map[[2]string]int{}
	for _, record := range held {
		underKey[[2]string{record.Source, record.Key}]++
	}
	steps := make([]HeldStep, len(held))
	for i, record := range held {
		name := record.Source + "/" + record.Key
		// A prefix that reaches into the id may have left out the others of its key.
		if underKey[[2]string{record.Source, record.Key}] > 1 || len(prefix) > len(name) {
			name += "@" + record.ID
		}
		step := HeldStep{Name: name}
		switch record.Code {
		case "conflict":
			step.Command = sh.Remit("doctor resolve", name, "--keep", "current")
			step.Otherwise = "or --keep legacy"
		case "orphan":
			step.Command = sh.Remit("doctor resolve", name, "--set-aside")
			step.Otherwise = "or --keep legacy, once its card or task is there"
		default:
			step.ExportFile = exportName(record)
			step.Command = sh.Remit("doctor held", name, "--export", step.ExportFile)
			step.Otherwise = "then correct it, and resolve it with --file " + step.ExportFile + "; or use --set-aside"
		}
		steps[i] = step
	}
	return steps
}

// longestSlug is how much of a title goes into a file's name.
const longestSlug = 40

var notPlain = regexp.MustCompile(`[^a-z0-9]+`)

// exportName is the record's own by its id, and needs no quoting in any shell or file system.
func exportName(record migrate.HeldRecord) string {
	return slug("held "+cmp.Or(slug(record.Title), slug(record.Key))) + "-" + slug(record.ID) + ".json"
}

func slug(text string) string {
	plain := strings.Trim(notPlain.ReplaceAllString(strings.ToLower(text), "-"), "-")
	return strings.TrimRight(plain[:min(len(plain), longestSlug)], "-")
}
