package nextstep

import (
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/migrate"
)

// HeldStep is what to do next about a held record.
type HeldStep struct {
	Name    string `json:"name"` // as the commands take it
	Command string `json:"command"`
	// Otherwise names the other choice, where there is one.
	Otherwise string `json:"otherwise,omitzero"`
}

// ForHeld gives one step for each record, in their order.
func ForHeld(sh shell.Shell, held []migrate.HeldRecord) []HeldStep {
	underKey := map[[2]string]int{}
	for _, record := range held {
		underKey[[2]string{record.Source, record.Key}]++
	}
	steps := make([]HeldStep, len(held))
	for i, record := range held {
		name := record.Source + "/" + record.Key
		if underKey[[2]string{record.Source, record.Key}] > 1 {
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
			step.Command = sh.Remit("doctor held", name, "--export", "record.json")
			step.Otherwise = "then correct it, and resolve it with --file record.json; or use --set-aside"
		}
		steps[i] = step
	}
	return steps
}
