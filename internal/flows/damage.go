package flows

import (
	"fmt"
	"slices"
	"strconv"
)

// Damage is a row that OpenClaw cannot load. One such row keeps it from loading the whole table.
type Damage struct {
	Table  string `json:"table"`
	ID     string `json:"id"`
	Column string `json:"column"`
	Value  string `json:"value"`
	// FlowID is the flow that a damaged task belongs to.
	FlowID string `json:"flowId,omitzero"`
}

func (d Damage) String() string {
	return fmt.Sprintf("OpenClaw cannot load %s, because row %s has %s in %s",
		d.Table, d.ID, strconv.Quote(d.Value), d.Column)
}

// rule is one column's value with those that OpenClaw accepts there.
type rule struct {
	column, value string
	accepted      []string
}

func firstBroken(rules ...rule) (rule, bool) {
	for _, r := range rules {
		if !slices.Contains(r.accepted, r.value) {
			return r, true
		}
	}
	return rule{}, false
}
