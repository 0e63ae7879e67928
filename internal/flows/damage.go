package flows

import (
	"cmp"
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

func (f *Flow) damage() *Damage {
	if f.OwnerKey == "" {
		return &Damage{Table: FlowsTable.Name, ID: f.FlowID, Column: "owner_key"}
	}
	known := KnownValues[FlowsTable.Name]
	broken, found := firstBroken(
		rule{"sync_mode", f.SyncMode, []string{Managed, Mirrored}},
		rule{"status", f.Status, known["status"]},
		rule{"notify_policy", f.NotifyPolicy, known["notify_policy"]})
	if !found {
		return nil
	}
	return &Damage{Table: FlowsTable.Name, ID: f.FlowID, Column: broken.column, Value: broken.value}
}

func (t *Task) damage() *Damage {
	known := KnownValues[TasksTable.Name]
	broken, found := firstBroken(
		rule{"runtime", t.Runtime, known["runtime"]},
		rule{"scope_kind", t.ScopeKind, []string{"session", "system"}},
		rule{"status", t.Status, known["status"]},
		rule{"delivery_status", t.DeliveryStatus, known["delivery_status"]},
		rule{"notify_policy", t.NotifyPolicy, known["notify_policy"]},
		rule{"terminal_outcome", cmp.Or(t.TerminalOutcome, Succeeded), known["terminal_outcome"]})
	if !found {
		return nil
	}
	return &Damage{TasksTable.Name, t.TaskID, broken.column, broken.value, t.ParentFlowID}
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
