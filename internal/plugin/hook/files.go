package hook

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/host/bridge"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// invitation lets channel.js make one connection for file operations.
type invitation struct {
	Socket string `json:"socket"` // an abstract address, which leaves nothing on the disk
	Key    string `json:"key"`
}

type fileRequest struct {
	bridge.Request
	Session enforce.Sandboxed `json:"session"`
}

type fileReply struct {
	bridge.Result
	Error *bridge.Error `json:"error,omitzero"`
}

// fileTools serves the file operations of confined sessions, each by the walls of its own moment.
type fileTools struct {
	wallsOf func(context.Context, enforce.Sandboxed) (input.Walls, error)
	serving sync.WaitGroup
}

// invite listens until the guest has come, and serves it until the context ends. An operation that has arrived by then
// is still answered.
func (f *fileTools) invite(ctx context.Context, sh shell.Shell) (*invitation, error) {
	bridge.Prepare()
	invited := &invitation{Socket: "remit-files-" + rand.Text(), Key: rand.Text()}
	listener, err := listenAbstract(invited.Socket)
	if err != nil {
		return nil, err
	}
	f.serving.Go(func() {
		conn := admit(ctx, listener, invited.Key)
		if conn == nil {
			return
		}
		defer conn.Close()
		defer stopReadingWith(ctx, conn)()
		f.serve(context.WithoutCancel(ctx), conn, sh)
	})
	return invited, nil
}

func stopReadingWith(ctx context.Context, conn net.Conn) (cancel func() bool) {
	return context.AfterFunc(ctx, func() { _ = conn.SetReadDeadline(time.Now()) })
}

// admit gives the first connection that shows the key, or nil if none does in time. It closes the listener.
func admit(ctx context.Context, listener *net.UnixListener, key string) *net.UnixConn {
	defer listener.Close()
	ctx, cancel := context.WithTimeout(ctx, ticketLife)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		conn, err := listener.AcceptUnix()
		if err != nil {
			return nil
		}
		if isOwnUser(conn) && showsKey(ctx, conn, key) {
			return conn
		}
		_ = conn.Close()
	}
}

func showsKey(ctx context.Context, conn net.Conn, key string) bool {
	defer stopReadingWith(ctx, conn)()
	shown := make([]byte, len(key))
	_, err := io.ReadFull(conn, shown)
	return err == nil && subtle.ConstantTimeCompare(shown, []byte(key)) == 1
}

// serve answers each request in turn. One that is cut short does nothing.
func (f *fileTools) serve(ctx context.Context, conn io.ReadWriter, sh shell.Shell) {
	in := bufio.NewReader(conn)
	for {
		var asked fileRequest
		var answer fileReply
		var err error
		asked.Data, err = readFrame(in, &asked)
		if err == nil {
			answer = f.answer(ctx, asked, sh)
		} else if !errors.As(err, &answer.Error) {
			return
		}
		if writeFrame(conn, answer, answer.Data) != nil {
			return
		}
	}
}

func (f *fileTools) answer(ctx context.Context, asked fileRequest, sh shell.Shell) fileReply {
	var result bridge.Result
	walls, err := f.wallsOf(ctx, asked.Session)
	if err == nil {
		result, err = bridge.New(walls).Do(ctx, asked.Request)
	}
	if err == nil {
		return fileReply{Result: result}
	}
	failure, ok := errors.AsType[*bridge.Error](err)
	if !ok {
		failure = &bridge.Error{Code: "EIO", Message: fmt.Sprintf("remit could not do this: %v", err)}
	}
	if failure.Missing != nil && asked.Session.Agent != "" {
		wanted := []policy.Wanted{{Option: failure.Missing.Access, Value: failure.Missing.Path}}
		line := record.GrantLine(sh, asked.Session.Agent, wanted)
		failure.Message += fmt.Sprintf(" Your operator can allow it with: `%s`", line)
	}
	return fileReply{Error: failure}
}
