package web

import (
	"net/http"

	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
)

// settings is what does not change while the server runs, so that the page keeps no copy of it.
type settings struct {
	Caller             string            `json:"caller"`
	Writable           bool              `json:"writable"`
	StateDir           string            `json:"stateDir"`
	Example            bool              `json:"example"`
	Statuses           []string          `json:"statuses"`
	Priorities         []string          `json:"priorities"`
	Templates          []workboard.Input `json:"templates"`
	Engines            map[string]string `json:"engines"`
	MaxAttachmentBytes int               `json:"maxAttachmentBytes"`
}

func (s *Server) serveSettings(w http.ResponseWriter, _ *http.Request) {
	answer := settings{
		Caller: s.session.Caller.String(), Writable: s.session.Caller.Kind != ops.Read,
		StateDir: s.session.State.Dir, Example: s.session.Offline,
		Statuses: workboard.Statuses, Priorities: workboard.Priorities,
		Engines: dispatch.Engines, MaxAttachmentBytes: workboard.MaxAttachmentBytes,
	}
	for _, id := range workboard.Templates {
		fields := workboard.Input{"templateId": id}
		_ = workboard.FillFromTemplate(fields) // it fails only on an unknown id
		answer.Templates = append(answer.Templates, fields)
	}
	encoded, err := workboard.Marshal(answer)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(encoded)
}
