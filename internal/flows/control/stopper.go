package control

import (
	"cmp"
	"context"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// stopper asks the Gateway to stop tasks, since a run goes on whatever its row says.
type stopper struct {
	location statedir.Location
	client   *gateway.Client
	stopped  map[string]bool   // by task id
	refused  map[string]string // why, by task id
	failure  error             // of the connection
}

// stop reports whether the Gateway stopped any of the tasks.
func (s *stopper) stop(ctx context.Context, tasks []flows.Task) (progress bool) {
	if s.client == nil {
		s.client, s.failure = s.dial(ctx)
		if s.failure != nil {
			return false
		}
	}
	s.refused = map[string]string{}
	for _, task := range tasks {
		var answer struct {
			Cancelled bool   `json:"cancelled"`
			Reason    string `json:"reason"`
		}
		switch err := s.client.Call(ctx, "tasks.cancel", map[string]string{"taskId": task.TaskID, "reason": cancelReason},
			&answer); {
		case err != nil:
			s.refused[task.TaskID] = err.Error()
		case answer.Cancelled:
			s.stopped[task.TaskID], progress = true, true
		default:
			s.refused[task.TaskID] = "the Gateway says: " + cmp.Or(answer.Reason, "not cancelled")
		}
	}
	return progress
}

func (s *stopper) dial(ctx context.Context) (*gateway.Client, error) {
	installation, err := openclaw.Open(ctx, s.location, "")
	if err != nil {
		return nil, err
	}
	defer installation.Close()
	return gateway.DialLocal(ctx, installation, gateway.Read, gateway.Write)
}

func (s *stopper) why(task flows.Task) string {
	if s.failure != nil {
		return s.failure.Error()
	}
	return cmp.Or(s.refused[task.TaskID], "the flow's controller is still adding children")
}

func (s *stopper) close() {
	if s.client != nil {
		_ = s.client.Close()
	}
}
