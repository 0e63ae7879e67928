package web

import (
	"net/http"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/shell"
)

// settings is what does not change while the server runs, so that the page keeps no copy of it.
type settings struct {
	Caller             string            `json:"caller"`
	Writable           bool              `json:"writable"`
	StateDir           string            `json:"stateDir"`
	Example            bool              `json:"example"`
	Boardless          bool              `json:"boardless"`
	Statuses           []string          `json:"statuses"`
	Priorities         []string          `json:"priorities"`
	Templates          []board.Template  `json:"templates"`
	Engines            map[string]string `json:"engines"`
	MaxAttachmentBytes int               `json:"maxAttachmentBytes"`
	Shell              shell.Shell       `json:"shell"`
}

func (s *Server) serveSettings(w http.ResponseWriter, r *http.Request) {
	answer := settings{
		Caller: s.session.Caller.String(), Writable: s.session.MayWrite(r.Context(), "the page") == nil,
		StateDir: s.session.State.Dir, Example: s.session.Offline, Boardless: s.session.Boardless(r.Context()),
		Statuses: board.Statuses, Priorities: board.Priorities, Templates: board.TemplateFields,
		Engines: dispatch.Engines, MaxAttachmentBytes: board.MaxAttachmentBytes, Shell: s.session.State.Shell(),
	}
	encoded, err := board.Marshal(answer)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(encoded)
}
