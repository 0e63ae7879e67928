package flows

// flowKeptMs is how long a terminal flow is kept: 7 days.
const flowKeptMs = 7 * 24 * 60 * minuteMs

// Action is what maintenance does to a flow.
type Action string

// The actions, in the order in which they are tried.
const (
	ActionNone         Action = ""
	ActionRepairTime   Action = "repair_time"   // set a mirrored flow's updated_at back to its ended_at
	ActionFinishCancel Action = "finish_cancel" // end a managed flow whose cancel has no child left to wait for
	ActionPrune        Action = "prune"         // delete it
)

// Step is one action, on a flow as it was read.
type Step struct {
	Action Action
	Flow   Flow
}

// Plan is the work of one maintenance pass, with at most one step for a flow.
type Plan []Step

// FlowCounts is a plan as OpenClaw counts it, under taskFlows.
type FlowCounts struct {
	Reconciled int `json:"reconciled"`
	Pruned     int `json:"pruned"`
}

// PlanMaintenance gives what maintenance would do at a time in Unix milliseconds.
func (r *Registry) PlanMaintenance(now int64) Plan {
	var plan Plan
	for _, f := range r.Flows {
		if action := f.maintenanceAction(now, r.hasPending(f.FlowID)); action != ActionNone {
			plan = append(plan, Step{action, f})
		}
	}
	return plan
}

// maintenanceAction gives the first action that fits the flow.
func (f Flow) maintenanceAction(now int64, pendingChild bool) Action {
	ended := timeOr(f.EndedAt, f.UpdatedAt)
	switch {
	case f.SyncMode == Mirrored && f.Terminal() && f.CreatedAt <= ended && ended < f.UpdatedAt:
		return ActionRepairTime
	case pendingChild:
		return ActionNone
	case f.SyncMode == Managed && f.CancelRequestedAt != nil && !f.Terminal():
		return ActionFinishCancel
	case f.Terminal() && now-ended >= flowKeptMs:
		return ActionPrune
	}
	return ActionNone
}

// Counts sums the plan up.
func (p Plan) Counts() (counts FlowCounts) {
	for _, step := range p {
		if step.Action == ActionPrune {
			counts.Pruned++
		} else {
			counts.Reconciled++
		}
	}
	return counts
}
