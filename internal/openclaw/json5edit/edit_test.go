package json5edit

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alchemy/json5"
	"github.com/go-json-experiment/json/jsontext"
)

var additions = [][2]string{
	{`{}`, `{"k": [1]}`},
	{`[ ]`, `[[1] ]`},
	{`{ a: 1 }`, `{ a: 1, "k": [1] }`},
	{`['a]',/*,*/]`, `['a]', [1],/*,*/]`},
	{"\uFEFF{\r\n\ta: 1 // }\r\n}", "\uFEFF{\r\n\ta: 1, // }\r\n\t\"k\": [\r\n\t\t1\r\n\t]\r\n}"},
	{"{\n    'a\\'': 0x1,\n    // b: 2\n}\n", "{\n    'a\\'': 0x1,\n    // b: 2\n    \"k\": [\n        1\n    ],\n}\n"},
	{"[1 /* a\nb */]", "[1, [1] /* a\nb */]"},
	{"[ // none\n]", "[ // none\n  [\n    1\n  ]\n]"},
}

func parse(t *testing.T, text string) *Value {
	t.Helper()
	v, err := Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return v
}

func TestAddFollowsTheLayout(t *testing.T) {
	for _, c := range additions {
		if got := parse(t, c[0]).Add("k", jsontext.Value("[1]")); got != c[1] {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
}

func TestRemoveKeepsCommentsAndStrictJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"k": 1, "a": 2}`:                   `{"a": 2}`,
		`{"a": 2, "k": 1, "b": 3}`:           `{"a": 2, "b": 3}`,
		"{a: 1, // one\n  k: 2}":             "{a: 1 // one\n  }",
		"{\n  \\u006b: 2, // two\n  a: 1\n}": "{\n  // two\n  a: 1\n}",
		"{\n  k: 1,\n  k: 2 /* last */ ,\n}": "{\n  k: 1,\n  /* last */ \n}",
	} {
		if got := parse(t, text).Get("k").Remove(); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "{", "{a}", "[1 2]", "{} {}", `["a]`, "{} /*", "[,]", "\xff\xfe{\x00}\x00", strings.Repeat("[", 1<<20),
	} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}

// FuzzEdit holds the scanner and the edits to the decoder that reads the config.
func FuzzEdit(f *testing.F) {
	for _, c := range additions {
		f.Add(c[0])
		f.Add(c[1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse(text)
		var doc any
		if !utf8.ValidString(text) || len(text) > 2*maxNesting || json5.Unmarshal([]byte(text), &doc) != nil {
			return
		}
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if !root.IsObject() && !root.IsList() {
			return
		}
		for _, item := range root.Items {
			less := item.Remove()
			if json5.Unmarshal([]byte(less), new(any)) != nil || len(parse(t, less).Items) != len(root.Items)-1 {
				t.Fatalf("%q less an item is %q", text, less)
			}
		}
		more := root.Add("k", jsontext.Value(`"new"`))
		if object, ok := doc.(map[string]any); ok {
			object["k"] = "new"
		} else {
			doc = append(doc.([]any), "new")
		}
		var got any
		if err := json5.Unmarshal([]byte(more), &got); err != nil || fmt.Sprint(got) != fmt.Sprint(doc) {
			t.Fatalf("%q became %q: %v", text, more, err)
		}
		if back := parse(t, more).Items[len(root.Items)].Remove(); back != text {
			t.Fatalf("%q came back as %q", text, back)
		}
	})
}
