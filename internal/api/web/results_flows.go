package web

import "github.com/remit/remit/internal/flows"

// shownFlows is the list of flows with what the command line works out from their fields.
type shownFlows struct {
	flows.FlowList
	Flows []shownFlow `json:"flows"`
}

type shownFlow struct {
	*flows.FlowView
	Tasks      []shownTask `json:"tasks"`
	Terminal   bool        `json:"terminal"`
	Cancelling bool        `json:"cancelling"`
}

type shownTask struct {
	*flows.Task
	ShownStatus string `json:"shownStatus"`
}

func showFlows(list flows.FlowList) shownFlows {
	shown := shownFlows{list, make([]shownFlow, len(list.Flows))}
	for i := range list.Flows {
		flow := &list.Flows[i]
		tasks := make([]shownTask, len(flow.Tasks))
		for j := range flow.Tasks {
			tasks[j] = shownTask{&flow.Tasks[j], flow.Tasks[j].ShownStatus()}
		}
		shown.Flows[i] = shownFlow{flow, tasks, flow.Terminal(), flow.Cancelling()}
	}
	return shown
}
