package policy_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"

	"github.com/open-policy-agent/opa/v1/bundle"
)

func rule(text string) policy.Source { return policy.Source{Name: "mine.rego", Content: []byte(text)} }

func gateRule(body string) policy.Source { return rule("package custom.gate.mine\n\n" + body) }

func TestRuleThatCannotBeUsedDeniesAndIsNamed(t *testing.T) {
	for want, source := range map[string]policy.Source{
		"mine.rego:3: unexpected": gateRule(`deny contains "x" if {`),
		"mine.rego:3: undefined ref: input.card.bord": gateRule(
			`deny contains "x" if input.card.bord == "b"`,
		),
		"mine.rego:3: undefined ref: input.sandbox.ne": gateRule(
			`deny contains "x" if not input.sandbox.netwrk`,
		),
		`:3: no input, rule or data has the key "bord"`: gateRule(
			"night(card) if card.bord == \"b\"\n\ndeny contains \"x\" if night(input.card)",
		),
		`mine.rego:3: no input, rule or data has the key "writeabl"`: gateRule(
			`deny contains "x" if data.remit.gate.authority.writeabl`,
		),
		"mine.rego:3: match error": gateRule(
			`deny contains "x" if input.sandbox.readOnlyRoot == "no"`,
		),
		"mine.rego:3: undefined function http.send": gateRule(`deny contains "x" if http.send({})`),
		"mine.rego:3: undefined function rand.intn": gateRule(
			`deny contains "x" if rand.intn("a", 2) == 1`,
		),
		"mine.rego:3: undefined function time.now_ns": gateRule(`deny contains "x" if time.now_ns() > 1`),
		"mine.rego:3: json.match_schema can reach": gateRule(
			`deny contains "x" if json.match_schema({}, {})`,
		),
		"mine.rego:3: data.remit.gate.confind is none": gateRule(
			`deny contains "x" if data.remit.gate.confind`,
		),
		"mine.rego:3: no rule or data defines": gateRule(
			`deny contains "x" if data.custom.lib.gone`,
		),
		"mine.rego:3: eval_builtin_error: div": gateRule(
			`deny contains "x" if 1 / count(input.card.labels) > 0`,
		),
		"mine.rego:3: nothing would read":         gateRule(`deny if input.starting`),
		"mine.rego:3: a rule can only add":        gateRule(`allow := true`),
		"mine.rego:1: the package has no rule":    gateRule(`denny contains "x" if true`),
		"mine.rego:1: package remit.gate is none": rule("package remit.gate\n\nwell_formed := true"),
		"mine.rego:1: package main is none":       rule("package main\n\ndeny contains 1 if true"),
		"mine.rego:3: undefined ref: input.nothing": rule(
			"package custom.audit.mine\n\nfindings contains \"x\" if input.nothing",
		),
		"data.json: data.remit is not under": {
			Name: "data.json", Content: []byte(`{"remit":{"schema":{"gate":{}}}}`),
		},
		"org.tar.gz: ": {
			Name: "org.tar.gz", Content: []byte("not a bundle"),
		},
		"gone.rego: missing": {Name: "gone.rego", Problem: "missing"},
		"mine.rego:3 ran for more than": gateRule(
			`deny contains "x" if { some a in numbers.range(1, 9000); some b in numbers.range(1, 9000); a * b < 0 }`),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			decision, err := policy.New(source).Decide(t.Context(), soundInput(t))
			if err != nil || decision.Allow || len(decision.Reasons) != 1 || decision.Reasons[0].Code != "policy.invalid" ||
				!strings.Contains(decision.Reasons[0].Message, want) {
				t.Errorf("%+v, error %v", decision.Reasons, err)
			}
		})
	}
}

func TestOwnRulesAddToTheBuiltInOnesAndTakeNothingAway(t *testing.T) {
	rules := policy.New(gateRule(`
		listed(card, rule) if { card.id in rule.cards; data.remit.gate.authority.writable }
		deny contains "listed" if listed(input.card, {"cards": data.custom.lib.banned})`),
		policy.Source{Name: "custom/lib/data.json", Content: []byte(`{"banned": ["c2"]}`)})
	for _, c := range []struct{ id, mode, want string }{
		{"c1", "all", ""}, {"c2", "all", "custom.mine"}, {"c1", "off", "sandbox.off"},
		{"c2", "off", "sandbox.off custom.mine"},
	} {
		in := soundInput(t)
		in.Card.ID, in.Sandbox.Mode = c.id, c.mode
		decision, err := rules.Decide(t.Context(), in)
		var codes []string
		for _, reason := range decision.Reasons {
			codes = append(codes, reason.Code)
		}
		if err != nil || strings.Join(codes, " ") != c.want || decision.Allow != (c.want == "") ||
			decision.Authority.Roots[0] != "/ws/a" {
			t.Errorf("%+v: %+v, error %v", c, decision, err)
		}
	}
	if rules.Digest() == policy.New().Digest() {
		t.Error("the digest does not cover the operator's rules")
	}
}

func TestForeignBundleCannotRedefineTheBuiltInPolicy(t *testing.T) {
	var packed bytes.Buffer
	module := bundle.ModuleFile{URL: "/a.rego", Path: "/a.rego", Raw: []byte("package remit.gate\n\nallow := true\n")}
	if err := bundle.NewWriter(&packed).DisableFormat(true).Write(bundle.Bundle{
		Data: map[string]any{}, Modules: []bundle.ModuleFile{module},
	}); err != nil {
		t.Fatal(err)
	}
	if got := policy.New(policy.Source{Name: "org.tar.gz", Content: packed.Bytes()}).Problem(); !strings.HasPrefix(got,
		"org.tar.gz/a.rego:1: package remit.gate") {
		t.Errorf("the problem is %q", got)
	}
}

func TestOwnFindingsJoinTheAudit(t *testing.T) {
	for want, source := range map[string]policy.Source{
		"custom.mine":    rule("package custom.audit.mine\n\nfindings contains \"look\" if input.version == 1"),
		"policy.invalid": rule("package custom.audit.mine\n\nfindings contains 1 / (input.version - 1) if true"),
	} {
		found, err := policy.New(source).Audit(t.Context(), input.Audit{Version: 1})
		if err != nil || len(found) == 0 || found[len(found)-1].Code != want {
			t.Errorf("%+v, error %v, want %s", found, err, want)
		}
	}
}

func TestCompilingOwnRulesHasLimits(t *testing.T) {
	sized := func(bytes int) policy.Source {
		return gateRule("deny contains \"x\" if input.starting\n#" + strings.Repeat("-", bytes))
	}
	if problem := policy.New(sized(100_000)).Problem(); problem != "" {
		t.Errorf("a rule within the limits: %s", problem)
	}
	if problem := policy.New(sized(policy.MaxOwnBytes)).Problem(); !strings.HasPrefix(problem,
		"mine.rego: the rules hold more than 8 MiB") {
		t.Errorf("a rule that is too large: %q", problem)
	}
	if problem := policy.CompileProblem([]policy.Source{sized(0)}, 0); !strings.Contains(problem, "took more than") {
		t.Errorf("a rule with no time to compile: %q", problem)
	}
}
