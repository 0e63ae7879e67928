package policy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/remit/remit/policy"
)

// The facts are what `remit check CARD --input` printed. A rule of the operator's denies a card
// that is sound otherwise.
func ExampleEvaluator_Decide() {
	facts, err := os.ReadFile("testdata/card.json")
	if err != nil {
		log.Fatal(err)
	}
	rules := policy.New(policy.Source{Name: "night.rego", Content: []byte(`
		package custom.gate.night

		deny contains "the night board is closed" if input.card.board == "night"
	`)})
	decision, err := rules.Decide(context.Background(), json.RawMessage(facts))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Allow, decision.Authority.Roots)
	for _, reason := range decision.Reasons {
		fmt.Println(reason.Code+":", reason.Message)
	}
	// Output:
	// false [/ws/a]
	// custom.night: the night board is closed
}
