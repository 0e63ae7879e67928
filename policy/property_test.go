package policy_test

import (
	"flag"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "20260906") // the command line is parsed later, and wins
	os.Exit(m.Run())
}

func soundInput(t testing.TB) input.Gate {
	t.Helper()
	var fixture struct {
		Sound input.Gate `json:"sound"`
	}
	text, err := os.ReadFile("rego/remit/fixture/data.json")
	if err == nil {
		err = json.Unmarshal(text, &fixture)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fixture.Sound
}

func reaches(a policy.Authority, file string) bool {
	return a.Unrestricted || slices.ContainsFunc(a.Roots, func(root string) bool {
		return root == "/" || file == root || strings.HasPrefix(file, root+"/")
	})
}

func TestIntersectionReachesExactlyWhatBothSidesReach(t *testing.T) {
	sound := soundInput(t)
	paths := rapid.Custom(func(t *rapid.T) string {
		return "/" + path.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "b"}), 0, 3).Draw(t, "segments")...)
	})
	rapid.Check(t, func(rt *rapid.T) {
		in := sound
		in.Card.Authority = input.StoredAuthority{
			Kind:     rapid.SampledFrom([]string{"restricted", "restricted", "unrestricted"}).Draw(rt, "kind"),
			Roots:    rapid.SliceOfN(paths, 0, 3).Draw(rt, "card roots"),
			Writable: rapid.Bool().Draw(rt, "writable"),
		}
		in.Caller.Kind = rapid.SampledFrom([]string{"operator.write", "operator.read", "operator.admin"}).Draw(rt, "caller")
		in.Caller.Workspaces = rapid.SliceOfN(paths, 0, 3).Draw(rt, "caller roots")
		card := policy.Authority{
			Unrestricted: in.Card.Authority.Kind == "unrestricted",
			Roots:        in.Card.Authority.Roots,
			Writable:     in.Card.Authority.Writable,
		}
		caller := policy.Authority{
			Unrestricted: in.Caller.Kind == "operator.admin",
			Roots:        in.Caller.Workspaces,
			Writable:     in.Caller.Kind == "operator.write",
		}

		decision, err := policy.New().Decide(t.Context(), in)
		if err != nil {
			rt.Fatal(err)
		}
		got := decision.Authority
		for _, file := range slices.Concat(card.Roots, caller.Roots, got.Roots, []string{"/z", paths.Draw(rt, "file")}) {
			if want := reaches(card, file) && reaches(caller, file); reaches(got, file) != want {
				rt.Fatalf("%+v reaches %s: want %t", got, file, want)
			}
		}
		if want := (card.Unrestricted || card.Writable) && (caller.Unrestricted || caller.Writable); got.Writable != want {
			rt.Fatalf("%+v: want writable %t", got, want)
		}
		if decision.Allow != (len(decision.Reasons) == 0) {
			rt.Fatalf("allow is %t with reasons %v", decision.Allow, decision.Reasons)
		}
	})
}

// withoutEachKey calls try once for every key at any depth, while that key is gone.
func withoutEachKey(value any, at string, try func(key string)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			withoutEachKey(item, at+"[]", try)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			kept := value[key]
			delete(value, key)
			try(at + "." + key)
			value[key] = kept
			withoutEachKey(kept, at+"."+key, try)
		}
	}
}

func TestRemovingAnyKeyDenies(t *testing.T) {
	for name, change := range map[string]func(*input.Gate){
		"sound":         func(*input.Gate) {},
		"outside":       func(in *input.Gate) { in.Card.Workspace.Path = "/elsewhere" },
		"host browser":  func(in *input.Gate) { in.Sandbox.HostBrowser = true },
		"git pointer":   func(in *input.Gate) { in.Git.Pointers[0].Target = "/elsewhere" },
		"stale":         func(in *input.Gate) { in.Container.Hash = "old" },
		"no authority":  func(in *input.Gate) { in.Caller.Kind, in.Card.Authority.Kind = "operator.admin", "none" },
		"broken config": func(in *input.Gate) { in.Config.Problem = "line 1" },
	} {
		in := soundInput(t)
		change(&in)
		var document any
		if text, err := in.JSON(); err != nil || json.Unmarshal(text, &document) != nil {
			t.Fatal("the input does not survive JSON", err)
		}
		allowed := func() bool {
			decision, err := policy.New().Decide(t.Context(), document)
			if err != nil || decision.Allow != (len(decision.Reasons) == 0) {
				t.Fatalf("%s: %+v, error %v", name, decision, err)
			}
			return decision.Allow
		}
		if allowed() != (name == "sound") {
			t.Fatalf("%s: wrong verdict on the whole input", name)
		}
		withoutEachKey(document, "input", func(key string) {
			if allowed() {
				t.Errorf("%s: allowed without %s", name, key)
			}
		})
	}
}

func TestZeroInputDenies(t *testing.T) {
	for _, in := range []input.Gate{{}, {Version: input.GateVersion}} {
		if decision, err := policy.New().Decide(t.Context(), in); err != nil || decision.Allow || len(decision.Reasons) == 0 {
			t.Errorf("%+v, error %v", decision, err)
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	in := soundInput(b)
	for b.Loop() {
		if _, err := policy.New().Decide(b.Context(), in); err != nil {
			b.Fatal(err)
		}
	}
}
