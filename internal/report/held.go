package report

import (
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

// HeldStep is what to do next about a held record.
type HeldStep struct {
	Name    string `json:"name"` // as the commands take it
	Command string `json:"command"`
	// Otherwise names the other choice, where there is one.
	Otherwise string `json:"otherwise,omitzero"`
}

// HeldSteps gives one step for each record, in their order.
func HeldSteps(held []migrate.HeldRecord) []HeldStep {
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
		switch word := term.ShellWord(name); record.Code {
		case "conflict":
			steps[i] = HeldStep{name, "remit doctor resolve " + word + " --keep current", "or legacy"}
		case "orphan":
			steps[i] = HeldStep{name, "remit doctor resolve " + word + " --set-aside", "or --keep legacy, once its card or task is there"}
		default:
			steps[i] = HeldStep{Name: name, Command: "remit doctor held " + word + " --export FILE"}
		}
	}
	return steps
}
