package rpc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// recordedCall is a call to OpenClaw 2026.9.6 and what came of it. $idN and $tokenN stand for a
// generated value, which its first sight binds; $time is any number, and $text any wording.
type recordedCall struct {
	Method  string
	Params  json.RawMessage
	Result  any
	Refused bool
}

var generated = regexp.MustCompile(`\$(id|token)\d+`)

func TestRecordedCalls(t *testing.T) {
	files, _ := filepath.Glob(testenv.Testdata("workboard", "*.jsonl"))
	if len(files) == 0 {
		t.Fatal("no recorded calls")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { replay(t, file) })
	}
}

func replay(t *testing.T, file string) {
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	session, bound := newSession(t, "operator.admin"), bindings{}
	for i, line := range slices.Collect(bytes.Lines(content)) {
		var call recordedCall
		if err := json.Unmarshal(line, &call); err != nil {
			t.Fatal(err)
		}
		params := generated.ReplaceAllStringFunc(string(call.Params), func(name string) string { return bound[name] })
		got := exchange(t, session, frame(call.Method, params))[0]
		if got.OK == call.Refused || call.Refused && got.Error.Code != codeRefused && got.Error.Code != codeConflict {
			t.Fatalf("line %d, %s: %+v", i+1, call.Method, got)
		}
		if err := bound.match(call.Result, got.Payload); err != nil {
			t.Fatalf("line %d, %s: result%v", i+1, call.Method, err)
		}
	}
}

type bindings map[string]string

func (b bindings) match(want, got any) error {
	var same bool
	switch want := want.(type) {
	case map[string]any:
		object, isObject := got.(map[string]any)
		keys := slices.Sorted(maps.Keys(want))
		same = isObject && slices.Equal(keys, slices.Sorted(maps.Keys(object)))
		for i := 0; same && i < len(keys); i++ {
			if err := b.match(want[keys[i]], object[keys[i]]); err != nil {
				return fmt.Errorf(".%s%w", keys[i], err)
			}
		}
	case []any:
		list, isList := got.([]any)
		same = isList && len(list) == len(want)
		for i := 0; same && i < len(want); i++ {
			if err := b.match(want[i], list[i]); err != nil {
				return fmt.Errorf("[%d]%w", i, err)
			}
		}
	case string:
		same = b.matchText(want, got)
	default:
		same = want == got
	}
	if !same {
		return fmt.Errorf(" is %v, want %v", got, want)
	}
	return nil
}

func (b bindings) matchText(want string, got any) bool {
	text, _ := got.(string)
	switch {
	case want == "$time":
		_, isNumber := got.(float64)
		return isNumber
	case want == "$text":
		return text != ""
	case want != "" && generated.FindString(want) == want:
		if b[want] == "" {
			b[want] = text
		}
		return text != "" && b[want] == text
	}
	return want == got
}
