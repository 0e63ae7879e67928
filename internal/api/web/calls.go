package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/api/rpc"
	"github.com/remit/remit/internal/param"
)

const (
	// maxCalls may run at once. A browser makes no more than six.
	maxCalls    = 32
	bodyTimeout = 30 * time.Second
)

// calls answers one of the frames of remit rpc for each request.
func (s *Server) calls(lifetime context.Context) http.Handler {
	running := semaphore.NewWeighted(maxCalls)
	call := func(ctx context.Context, method string, params any) (any, error) {
		if op, _ := api.Find(method); op.Scope != api.Read {
			ctx = lifetime // closing the tab must not cut a dispatch short
		}
		session := *s.session
		if given, ok := params.(param.Object); ok {
			session.KeepAll, _ = given["keepAll"].(bool)
		}
		result, err := session.Call(ctx, method, params)
		if errors.Is(err, api.ErrScope) {
			err = fmt.Errorf("%w; `%s` allows changes", err, session.State.Shell().Remit("serve --as", api.Write))
		}
		if err != nil {
			return nil, explained(err)
		}
		return forThePage(result, session.State.Shell()), nil
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !running.TryAcquire(1) {
			tooMany(w)
			return
		}
		defer running.Release(1)
		if frame, ok := readFrame(w, r); ok {
			asked := time.Now()
			answer := rpc.Answer(r.Context(), call, frame)
			tellExpiry(r.Context(), w.Header(), s.session.State, asked, answer)
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(answer)
		}
	})
}

func readFrame(w http.ResponseWriter, r *http.Request) (frame []byte, ok bool) {
	// No form can send this type, and no other origin's script can without asking first.
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		http.Error(w, "A call must have the type application/json.", http.StatusUnsupportedMediaType)
		return nil, false
	}
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	frame, err := io.ReadAll(http.MaxBytesReader(w, r.Body, rpc.MaxLineBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("A call may have %d MiB.", rpc.MaxLineBytes>>20), http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, "The call did not arrive whole.", http.StatusBadRequest)
	} else {
		_ = control.SetReadDeadline(time.Time{})
	}
	return frame, err == nil
}
