package gate_test

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/policy"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "20260906") // the command line is parsed later, and wins
	os.Exit(m.Run())
}

type object = map[string]any

func set(node any, path policy.Key, value any) any {
	if len(path) == 0 {
		return value
	}
	if index, ok := path[0].(int); ok {
		list := node.([]any)
		list[index] = set(list[index], path[1:], value)
		return list
	}
	block, ok := node.(object)
	if !ok {
		block = object{}
	}
	block[path[0].(string)] = set(block[path[0].(string)], path[1:], value)
	return block
}

func writeConfig(t *testing.T, b gatecase.Built, config any) {
	text, err := json.Marshal(config)
	if err != nil {
		t.Fatal(err)
	}
	b.Add(t, gatecase.Entry{File: "state/openclaw.json", Text: string(text)})
}

// cure applies every change of one decision. OpenClaw validates after each, so each must leave a config that loads.
func cure(t *testing.T, b gatecase.Built, config any, decision gate.Decision) gate.Decision {
	after := decision
	for _, reason := range decision.Reasons {
		for _, setting := range reason.Set {
			config = set(config, setting.Path, setting.Value)
			writeConfig(t, b, config)
			after = decide(t, b)
			if slices.Contains(codes(after.Reasons), "config.invalid") {
				return after
			}
		}
	}
	return after
}

func TestOneRoundOfChangesCuresARecordedConfig(t *testing.T) {
	for _, c := range gatecase.Load(t) {
		// The config cases spread their settings over includes and variables, which set does not edit.
		area, _, _ := strings.Cut(c.Expect.Code, ".")
		if area != "sandbox" && area != "tools" || strings.HasPrefix(c.Name, "config/") {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			b := c.Build(t)
			var config any
			if err := json.Unmarshal([]byte(b.Config), &config); err != nil {
				t.Fatal(err)
			}
			before := decide(t, b)
			var incurable []string
			for _, reason := range before.Reasons {
				if len(reason.Set) == 0 && reason.Code != c.Expect.Code {
					incurable = append(incurable, reason.Code)
				}
			}
			if after := cure(t, b, config, before); !slices.Equal(codes(after.Reasons), incurable) {
				t.Errorf("after %+v\nleft: %+v", before.Reasons, after.Reasons)
			}
		})
	}
}

func toolPolicy(t *rapid.T, label string, profiles bool) object {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
		"read", "bash", "ls", "browser", "*", "workboard_*", "workboard_block", "workboard_complete",
		"workboard_heartbeat", "group:fs", "web_*",
	}), 0, 5, rapid.ID)
	block := object{}
	if key := rapid.SampledFrom([]string{"", "", "allow", "alsoAllow", "deny"}).Draw(t, label); key != "" {
		block[key] = append([]string{}, names.Draw(t, label+" names")...)
	}
	if profile := rapid.SampledFrom([]string{"", "", "coding", "minimal", "full"}).Draw(t, label+
		" profile"); profiles && profile != "" {
		block["profile"] = profile
	}
	return block
}

func TestOneRoundOfChangesCuresAnyToolPolicy(t *testing.T) {
	b := sound(t).Build(t)
	cured := 0
	rapid.Check(t, func(rt *rapid.T) {
		tools := func(label string) object {
			block := toolPolicy(rt, label, true)
			block["sandbox"] = object{"tools": toolPolicy(rt, label+" sandbox", false)}
			block["byProvider"] = object{"OpenAI": toolPolicy(rt, label+" provider", true)}
			return block
		}
		global := tools("global")
		global["subagents"] = object{"tools": toolPolicy(rt, "subagents", false)}
		config := object{"tools": global, "agents": object{"list": []any{
			object{"id": "a", "workspace": b.Path("ws/a"), "tools": tools("agent")},
		}}}
		writeConfig(t, b, config)
		before := decide(t, b)
		if slices.ContainsFunc(before.Reasons, func(reason policy.Reason) bool { return len(reason.Set) == 0 }) {
			return
		}
		if after := cure(t, b, config, before); !after.Allow {
			rt.Fatalf("after %+v\nleft: %+v", before.Reasons, after.Reasons)
		}
		cured++
	})
	if cured < 40 {
		t.Errorf("only %d of the policies were offered a cure", cured)
	}
}

func TestDefaultAgentIsFitAfterOneRound(t *testing.T) {
	c := sound(t)
	c.Config, c.Card, c.CodeMode = "{}", gatecase.Card{ID: "card"}, true
	b := c.Build(t)
	before := wantCodes(t, b, "sandbox.off", "runtime.code_mode", "sandbox.shared", "tools.required_blocked",
		"tools.unclassified", "sandbox.not_writable")
	if after := cure(t, b, object{}, before); !after.Allow {
		t.Errorf("left: %+v", after.Reasons)
	}
}
