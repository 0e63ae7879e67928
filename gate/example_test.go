package gate_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/remit/remit/gate"
)

// A new installation is not fit for confined work. One call gives every change that it needs.
func ExampleCheckAgents() {
	state, err := os.MkdirTemp("", "openclaw")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(state)

	options := gate.Options{As: "operator.write", StateDir: state, Environ: []string{}}
	report, err := gate.CheckAgents(context.Background(), options, "main")
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, reason := range report.Decisions[0].Reasons {
		fmt.Println(reason.Code, reason.Set[0].Path)
	}
	// Output:
	// sandbox.off [agents entries main sandbox mode]
	// runtime.code_mode [agents entries main tools codeMode executor]
	// sandbox.shared [agents entries main sandbox scope]
	// tools.required_blocked [agents entries main tools sandbox tools allow]
	// tools.unclassified [agents entries main tools sandbox tools allow]
	// sandbox.not_writable [agents entries main sandbox workspaceAccess]
}
