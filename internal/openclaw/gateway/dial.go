package gateway

import (
	"context"
	"errors"
	"net"
	"net/http"
	"runtime"
	"time"

	"github.com/coder/websocket"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/version"
)

// The operator scopes. Each implies those before it.
const (
	Read  = "operator.read"
	Write = "operator.write"
	Admin = "operator.admin"
)

const (
	protocol      = 4
	connectMethod = "connect"
	maxFrameBytes = 32 << 20 // the Gateway's own limit is 25 MiB
	// defaultTimeout bounds a Dial or a Call whose context has no deadline.
	defaultTimeout = 30 * time.Second
)

type connectParams struct {
	MinProtocol int               `json:"minProtocol"`
	MaxProtocol int               `json:"maxProtocol"`
	Client      map[string]string `json:"client"`
	Role        string            `json:"role"`
	Scopes      []string          `json:"scopes"`
	Auth        struct {
		Token    string `json:"token,omitempty"`
		Password string `json:"password,omitempty"`
	} `json:"auth,omitzero"`
}

type hello struct {
	Protocol int `json:"protocol"`
	Server   struct {
		Version string `json:"version"`
	} `json:"server"`
	Auth struct {
		Scopes []string `json:"scopes"`
	} `json:"auth"`
	Features struct {
		Methods []string `json:"methods"`
	} `json:"features"`
}

// Dial connects as an operator that asks for exactly these scopes. It waits for a Gateway that
// is starting, until the context's deadline or for 30 seconds. The client outlives the context.
func Dial(ctx context.Context, endpoint Endpoint, scopes ...string) (client *Client, err error) {
	err = patiently(ctx, func(ctx context.Context) error {
		client, err = open(ctx, endpoint)
		if err != nil {
			return err
		}
		err = client.greet(ctx, scopes)
		if err != nil {
			_ = client.conn.CloseNow()
			client = nil
		}
		return err
	})
	return client, err
}

// DialLocal is [Local] and [Dial].
func DialLocal(ctx context.Context, inst *openclaw.Installation, scopes ...string) (*Client, error) {
	endpoint, err := Local(inst)
	if err != nil {
		return nil, err
	}
	return Dial(ctx, endpoint, scopes...)
}

// patiently repeats an attempt for as long as the Gateway says that it is starting.
func patiently(ctx context.Context, attempt func(context.Context) error) error {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
	}
	for {
		err := attempt(ctx)
		starting, ok := errors.AsType[*Error](err)
		if !ok || !errors.Is(err, ErrStarting) {
			return err
		}
		if deadline, _ := ctx.Deadline(); time.Until(deadline) < 2*starting.retryAfter {
			return err
		}
		select {
		case <-time.After(starting.retryAfter):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func open(ctx context.Context, endpoint Endpoint) (*Client, error) {
	//nolint:bodyclose // the library closes the body
	conn, response, err := websocket.Dial(ctx, endpoint.String(), &websocket.DialOptions{
		HTTPClient: endpoint.httpClient(),
	})
	if err == nil {
		return newClient(conn, endpoint), nil
	}
	if ctx.Err() != nil {
		return nil, expired(ctx, endpoint, "the connection")
	}
	if mismatch, ok := errors.AsType[*Error](err); ok {
		return nil, mismatch
	}
	if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" {
		return nil, failure(ErrNotRunning, "no Gateway listens at %s: start it, or set OPENCLAW_GATEWAY_PORT to its port",
			endpoint)
	}
	switch {
	case response == nil:
		return nil, failure(
			ErrClosed,
			"%s hung up before it answered: check that the Gateway is up, and that gateway.tls is as it was started with",
			endpoint,
		)
	case response.StatusCode == http.StatusServiceUnavailable:
		starting := failure(ErrStarting, "the Gateway at %s is starting or stopping: try again in a moment", endpoint)
		starting.retryAfter = 250 * time.Millisecond
		return nil, starting
	}
	return nil, failure(ErrProtocol, "%s is not a Gateway (HTTP status %d): check gateway.port",
		endpoint, response.StatusCode)
}

// greet sends the credential only once the other side has opened as a Gateway does.
func (c *Client) greet(ctx context.Context, scopes []string) error {
	select {
	case <-c.challenged:
	case <-c.done:
		return c.ended
	case <-ctx.Done():
		return expired(ctx, c.endpoint, "the connection")
	}
	params := connectParams{
		MinProtocol: protocol, MaxProtocol: protocol, Role: "operator", Scopes: append([]string{}, scopes...),
		// The id and the mode come from closed lists. On loopback this pair needs no paired device.
		Client: map[string]string{
			"id":          "gateway-client",
			"mode":        "backend",
			"displayName": "remit",
			"version":     version.Current().Version,
			"platform":    runtime.GOOS,
		},
	}
	params.Auth.Token, params.Auth.Password = string(c.endpoint.Token), string(c.endpoint.Password)
	var answer hello
	if err := c.request(ctx, connectMethod, params, &answer); err != nil {
		return err
	}
	if answer.Protocol != protocol {
		return failure(
			ErrProtocol, "the Gateway at %s speaks protocol %d, not %d: upgrade the older of remit and OpenClaw",
			c.endpoint, answer.Protocol, protocol,
		)
	}
	c.Version, c.Scopes, c.Methods = answer.Server.Version, answer.Auth.Scopes, answer.Features.Methods
	return nil
}

// expired is the error of a context that ended during a wait.
func expired(ctx context.Context, endpoint Endpoint, what string) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return failure(ErrTimeout, "the Gateway at %s did not answer %s in time: it may be busy; see its log", endpoint, what)
}
