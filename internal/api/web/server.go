// Package web serves the agents, their runs and the board as a page, over the table of operations.
// Start with [Listen].
package web

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/remit/remit/internal/api"
)

// Server is one start of the page, with a token of its own.
type Server struct {
	session  *api.Session
	listener net.Listener
	guard    *guard
	changes  *changes
}

// Listen takes a port on loopback, any free one for 0. Nothing is answered before [Server.Serve].
func Listen(ctx context.Context, session *api.Session, port int) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; --port 0 takes any free port", err)
	}
	return &Server{
		session: session, listener: listener,
		guard: newGuard(listener.Addr().(*net.TCPAddr).Port), changes: newChanges(session.State),
	}, nil
}

// URL opens the page. It holds the token, and so gives whoever has it the session's scope.
func (s *Server) URL() string {
	return "http://" + s.listener.Addr().String() + "/?token=" + s.guard.token
}

// Serve answers until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.changes.start(ctx)
	server := &http.Server{
		Handler:           s.guard.wrap(s.routes(ctx)),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          log.New(noteWriter(s.session.Note), "", 0),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(s.listener) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	// Calls have been cancelled with the context. This lets them roll back and close their databases.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

func (s *Server) routes(lifetime context.Context) http.Handler {
	mux := http.NewServeMux()
	for _, page := range []string{"{$}", "agents", "runs", "access", "flows", "decisions", "held"} {
		mux.HandleFunc("GET /"+page, servePage)
	}
	mux.HandleFunc("GET /static/", serveStatic)
	mux.HandleFunc("GET /api/settings", s.serveSettings)
	mux.HandleFunc("GET /api/events", s.changes.stream)
	mux.HandleFunc("GET /api/attachments/{id}", s.serveAttachment)
	mux.Handle("POST /api/rpc", s.calls(lifetime))
	return mux
}

type noteWriter func(string)

func (note noteWriter) Write(line []byte) (int, error) {
	note(string(line))
	return len(line), nil
}
