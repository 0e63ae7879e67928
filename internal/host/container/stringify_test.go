package container

import (
	"encoding/json"
	"testing"
)

func TestStringify(t *testing.T) {
	for in, want := range map[string]string{
		`[-0.0, 1e21, 1e20, 1e-7, 0.25, null, true]`:             `[0,1e+21,100000000000000000000,1e-7,0.25,null,true]`,
		`"\u0001\b\u007f\u2028<\\u2028"`:                         "\"\\u0001\\b\x7f\u2028<\\\\u2028\"",
		`{"4294967295":0, "_":0, "4294967294":0, "02":0, "5":0}`: `{"5":0,"4294967294":0,"_":0,"02":0,"4294967295":0}`,
	} {
		var value any
		if err := json.Unmarshal([]byte(in), &value); err != nil {
			t.Fatal(err)
		}
		if got := stringify(value); got != want {
			t.Errorf("%s: got %s, want %s", in, got, want)
		}
	}
}
