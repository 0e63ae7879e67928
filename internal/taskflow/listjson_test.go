package taskflow

import (
	"bytes"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func TestListInPartsIsTheListEncodedWhole(t *testing.T) {
	for _, count := range []int{0, 1, 100, 101, 750} {
		var flows []Flow
		for i := range count {
			flows = append(flows, Flow{FlowID: strconv.Itoa(i), Status: Queued, StateJSON: jsontext.Value(`{"a":[1]}`)})
		}
		registry := newRegistry(append(flows, Flow{Status: Failed}), nil, nil)
		want, err := json.Marshal(registry.ListFlows(Queued), Lenient, jsontext.WithIndent("  "))
		var got bytes.Buffer
		if err != nil || registry.WriteFlowList(&got, Queued) != nil || got.String() != string(want)+"\n" {
			t.Errorf("%d flows: %.300s, error %v", count, &got, err)
		}
	}
}
