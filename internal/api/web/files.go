package web

import (
	"cmp"
	"embed"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/term"
)

//go:embed static
var static embed.FS

// contentTypes does not ask the system, whose registry on Windows can call a script plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
	".svg": "image/svg+xml",
}

func servePage(w http.ResponseWriter, r *http.Request) { serveEmbedded(w, r, "static/index.html") }

func serveStatic(w http.ResponseWriter, r *http.Request) {
	serveEmbedded(w, r, strings.TrimPrefix(r.URL.Path, "/"))
}

func serveEmbedded(w http.ResponseWriter, r *http.Request, name string) {
	content, err := static.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", cmp.Or(contentTypes[path.Ext(name)], "text/plain; charset=utf-8"))
	_, _ = w.Write(content)
}

// serveAttachment never lets a browser render the file, whatever type its author gave it.
func (s *Server) serveAttachment(w http.ResponseWriter, r *http.Request) {
	wanted := board.AttachmentID{ID: r.PathValue("id"), WithKept: board.WithKept{Kept: true}}
	result, err := s.session.Call(r.Context(), "workboard.cards.attachments.get", wanted)
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	stored := result.(board.StoredAttachment)
	name := path.Base(strings.ReplaceAll(term.Clean(stored.Attachment.FileName), `\`, "/"))
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Add("Content-Security-Policy", "sandbox")
	_, _ = w.Write(stored.Content)
}
