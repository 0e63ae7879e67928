package policy

import (
	"context"
	"fmt"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
	"pgregory.net/rapid"
)

// plainDecision is what a stock OPA answers for a JSON document: no memory, and the schema checked.
func plainDecision(t rapid.TB, rules *program, rule ast.Ref, document any) Decision {
	answer, err := rules.evaluate(context.Background(), rule, ast.MustInterfaceToValue(document), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	decision, err := decode[Decision](answer.Value)
	if err != nil {
		t.Fatal(err)
	}
	return decision
}

func asDocument(t rapid.TB, value any) (document any) {
	if text, err := marshal(value); err != nil || json.Unmarshal(text, &document) != nil {
		t.Fatal("the value does not survive JSON", err)
	}
	return document
}

var likelyTexts = []string{
	"", "/", "/ws", "/ws/a", "/ws/a/data", "/ws/b", "/state", "/etc", "a", "c2", "h1", "s1", "read", "browser", "*", "bad\xff\xfe",
	"off", "on", "all", "none", "dir", "worktree", "scratch", "restricted", "unrestricted", "operator.admin", "agent",
	"absent", "stopped", "running", "answered", "failed", "rw", "docker", "gateway", "file",
}

// changeOneFact alters a list in place, or a field of any type that an input has.
func changeOneFact(t *rapid.T, fact reflect.Value) {
	switch fact.Kind() {
	case reflect.Struct:
		changeOneFact(t, fact.Field(rapid.IntRange(0, fact.NumField()-1).Draw(t, "field")))
	case reflect.Slice:
		at := rapid.IntRange(-1, fact.Len()).Draw(t, "index")
		if at < 0 {
			fact.SetZero()
			return
		}
		if at == fact.Len() {
			fact.Set(reflect.Append(fact, reflect.Zero(fact.Type().Elem())))
		}
		changeOneFact(t, fact.Index(at))
	case reflect.String:
		fact.SetString(rapid.SampledFrom(likelyTexts).Draw(t, "text"))
	case reflect.Bool:
		fact.SetBool(!fact.Bool())
	case reflect.Int, reflect.Int64:
		fact.SetInt(rapid.SampledFrom([]int64{0, 1, 1, 400}).Draw(t, "number"))
	case reflect.Interface:
		fact.Set(reflect.ValueOf(rapid.SampledFrom([]any{"step", 3}).Draw(t, "step")))
	default:
		t.Fatalf("the table of facts cannot hold a %s", fact.Type())
	}
}

func TestFactsAreTheirJSON(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		for _, in := range []any{new(soundInput(t)), &AuditInput{}} {
			for range 60 {
				changeOneFact(rt, reflect.ValueOf(in).Elem())
			}
			got, want := newFactTable(false).value(reflect.ValueOf(in).Elem()), ast.MustInterfaceToValue(asDocument(rt, in))
			if got.Compare(want) != 0 {
				rt.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestMemoryNeverChangesAnAnswer(t *testing.T) {
	own := gateRule(`
		deny contains "listed" if input.card.id == "c2"
		deny contains sprintf("%s is open", [data.remit.gate.target]) if { data.remit.gate.confined; input.sandbox.network != "none" }
		deny contains "as admin" if data.remit.gate.authority.unrestricted with input.caller.kind as "operator.admin"
		deny contains key if { some key, part in input; part.problem == "a" }
		else_branch := 1 if input.starting else := count(input.card.labels)
		by_label[label] contains input.card.title if some label in input.card.labels
		deny contains "labelled" if { else_branch == 1; by_label["a"] }`)
	stock := newProgram(compileOwn([]Source{own}, ownCompileTimeout).compiler, builtInData())
	copied, promised := New(own), New(own).Batch()
	rapid.Check(t, func(rt *rapid.T) {
		in := soundInput(t)
		for range 4 {
			changeOneFact(rt, reflect.ValueOf(&in).Elem())
			in.Container.Registered = true // or the built-in rules would not see its name
			document := asDocument(rt, in)
			want := plainDecision(rt, stock, verdictRule, document)
			var fresh Input
			if text, _ := marshal(document); json.Unmarshal(text, &fresh) != nil {
				rt.Fatal("the input does not survive JSON")
			}
			for rules, in := range map[*Evaluator]Input{copied: in, promised: fresh} {
				if got, err := rules.Decide(t.Context(), in); err != nil || !reflect.DeepEqual(got, want) {
					rt.Fatalf("got %+v, error %v, want %+v", got, err, want)
				}
			}
		}
	})
}

func TestRuleThatReplacesTheInputIsJudgedForEachCard(t *testing.T) {
	rules := New(gateRule(`deny contains "no limit of its own" if not data.remit.gate.confined with input.caller.kind as "operator.admin"`))
	for _, kind := range []string{"restricted", "unrestricted", "restricted"} {
		in := soundInput(t)
		in.Card.Authority.Kind = kind
		if decision, err := rules.Decide(t.Context(), in); err != nil || decision.Allow != (kind == "restricted") {
			t.Errorf("a card that is %s: %+v, error %v", kind, decision, err)
		}
	}
}

func TestConflictIsFoundEveryTime(t *testing.T) {
	rules := New(gateRule("pick := 1 if input.version == 1\n\npick := 2 if input.version == 1\n\ndeny contains \"x\" if pick == 3"))
	for range 2 {
		if decision, err := rules.Decide(t.Context(), soundInput(t)); err != nil || decision.Allow {
			t.Fatalf("%+v, error %v", decision, err)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	rules, in := New().Batch(), soundInput(t)
	for i := range spareMemory {
		in.Caller.Agent = fmt.Sprint(i)
		if decision, err := rules.Decide(t.Context(), in); err != nil || !decision.Allow {
			t.Fatalf("%+v, error %v", decision, err)
		}
	}
	if size := rules.memory.facts.size(); size > 2*spareMemory {
		t.Errorf("%d facts are kept", size)
	}
}
