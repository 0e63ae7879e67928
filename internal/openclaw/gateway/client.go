package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
)

// Client is one connection. Calls may run at the same time.
type Client struct {
	Version string   // OpenClaw's
	Scopes  []string // those granted, which can be fewer than were asked for
	Methods []string // those that the Gateway listed when the connection was made

	endpoint   Endpoint
	conn       *websocket.Conn
	lastID     atomic.Int64
	waiting    sync.Map      // request id to chan frame
	challenged chan struct{} // closed by the Gateway's opening event
	done       chan struct{} // closed when nothing more will be read
	ended      error         // why; set before done is closed
}

type requestFrame struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Method string `json:"method"`
	Params any    `json:"params"`
}

// frame is a response or an event.
type frame struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	Event   string         `json:"event"`
	OK      bool           `json:"ok"`
	Payload jsontext.Value `json:"payload"`
	Error   refusal        `json:"error"`
}

func newClient(conn *websocket.Conn, endpoint Endpoint) *Client {
	conn.SetReadLimit(maxFrameBytes)
	c := &Client{endpoint: endpoint, conn: conn, challenged: make(chan struct{}), done: make(chan struct{})}
	go func() {
		c.ended = c.read()
		close(c.done)
		_ = conn.CloseNow()
	}()
	return c
}

// Has reports whether the Gateway listed a method.
func (c *Client) Has(method string) bool { return slices.Contains(c.Methods, method) }

// Call sends params as JSON and decodes the answer into result. Either may be nil.
// It waits until the context's deadline, or for 30 seconds; the client is still usable after that.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	if params == nil {
		params = struct{}{}
	}
	return patiently(ctx, func(ctx context.Context) error { return c.request(ctx, method, params, result) })
}

// Close ends the connection at once, and with it any call that is waiting.
func (c *Client) Close() error {
	_ = c.conn.CloseNow() // it fails only if the connection has ended already
	<-c.done
	return nil
}

func (c *Client) request(ctx context.Context, method string, params, result any) error {
	id := strconv.FormatInt(c.lastID.Add(1), 10)
	text, err := json.Marshal(requestFrame{Type: "req", ID: id, Method: method, Params: params}, lenient.JSON)
	if err != nil {
		return fmt.Errorf("encode the parameters of %s: %w", method, err)
	}
	if ctx.Err() != nil { // a write under it would close the connection
		return expired(ctx, c.endpoint, method)
	}
	answers := make(chan frame, 1)
	c.waiting.Store(id, answers)
	defer c.waiting.Delete(id)
	_ = c.conn.Write(ctx, websocket.MessageText, text) // if it fails so does the reader, which knows why

	select {
	case answer := <-answers:
		return c.decode(method, answer, result)
	case <-c.done:
	case <-ctx.Done():
	}
	switch {
	case len(answers) > 0: // the Gateway hangs up straight after some refusals
		return c.decode(method, <-answers, result)
	case ctx.Err() != nil:
		return expired(ctx, c.endpoint, method)
	}
	return c.ended
}

func (c *Client) decode(method string, answer frame, result any) error {
	if !answer.OK {
		return c.explain(method, answer.Error)
	}
	if result != nil && len(answer.Payload) > 0 {
		if err := json.Unmarshal(answer.Payload, result, lenient.JSON); err != nil {
			return failure(ErrProtocol, "the Gateway's answer to %s has an unexpected shape: %s", method, c.redact(err.Error()))
		}
	}
	return nil
}

// read hands each response to its call until the connection ends. It runs between calls too,
// because the Gateway drops a client that leaves its events and pings unread.
func (c *Client) read() error {
	challenge := sync.OnceFunc(func() { close(c.challenged) })
	for {
		_, text, err := c.conn.Read(context.Background())
		if errors.Is(err, websocket.ErrMessageTooBig) {
			return failure(ErrProtocol, "%s sent a message of more than %d MiB", c.endpoint, maxFrameBytes>>20)
		} else if closing, ok := errors.AsType[websocket.CloseError](err); ok {
			return failure(ErrClosed, "the Gateway at %s closed the connection (%d %s)",
				c.endpoint, closing.Code, c.redact(closing.Reason))
		} else if err != nil {
			return failure(ErrClosed, "the connection to the Gateway at %s has ended: check that it is still running",
				c.endpoint)
		}
		var f frame
		if json.Unmarshal(c.redactFrame(text), &f, lenient.JSON) != nil || f.Type == "" {
			return failure(ErrProtocol, "%s sent something that is not a Gateway's message: check gateway.port", c.endpoint)
		}
		if f.Type == "event" && f.Event == "connect.challenge" {
			challenge()
		} else if f.Type == "res" {
			if answers, ok := c.waiting.LoadAndDelete(f.ID); ok {
				answers.(chan frame) <- f
			}
		}
	}
}
