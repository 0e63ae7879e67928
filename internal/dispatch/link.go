package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
)

var errAgent = errors.New("no Gateway connection is as narrow as an agent, so an agent starts and stops no session")

// link is an installation and, once dialled, the connection to its Gateway.
type link struct {
	Dispatcher
	inst   *openclaw.Installation
	client *gateway.Client
}

func (d Dispatcher) newLink(ctx context.Context) (*link, error) {
	inst, err := openclaw.Open(ctx, d.Location, "")
	if err != nil {
		return nil, err
	}
	if inst.ConfigErr != nil {
		_ = inst.Close()
		return nil, fmt.Errorf("the config does not say where the Gateway is: %w", inst.ConfigErr)
	}
	return &link{Dispatcher: d, inst: inst}, nil
}

// connected runs a function that needs the Gateway.
func (d Dispatcher) connected(ctx context.Context, run func(*link) error) error {
	l, err := d.newLink(ctx)
	if err != nil {
		return err
	}
	defer l.close()
	if err := l.dial(ctx); err != nil {
		return err
	}
	return run(l)
}

func (l *link) close() {
	if l.client != nil {
		_ = l.client.Close()
	}
	_ = l.inst.Close()
}

// named is the Gateway that the caller or, as in OpenClaw, the environment names.
func (l *link) named() gateway.Named {
	if l.Offline {
		return gateway.Named{}
	}
	named := l.Gateway
	named.URL = cmp.Or(strings.TrimSpace(named.URL), strings.TrimSpace(l.inst.Env()["OPENCLAW_GATEWAY_URL"]))
	return named
}

func (l *link) endpoint() (gateway.Found, error) {
	if l.Offline {
		return gateway.Found{}, gateway.ErrNotRunning
	}
	return gateway.Find(l.inst, l.named())
}

func (l *link) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, cmp.Or(l.Timeout, 30*time.Second))
}

// dial connects with the caller's scope and no other, since the scope is the authority of a start.
func (l *link) dial(ctx context.Context) error {
	scope := l.Caller.Kind
	if !slices.Contains([]string{gateway.Read, gateway.Write, gateway.Admin}, scope) {
		return errAgent
	}
	found, err := l.endpoint()
	if err != nil {
		return err
	}
	dialCtx, cancel := l.bounded(ctx)
	defer cancel()
	l.client, err = gateway.Dial(dialCtx, found.Endpoint, scope)
	if err != nil {
		if errors.Is(err, gateway.ErrAuth) && found.NoCredential != nil {
			return found.NoCredential
		}
		return err
	}
	granted := l.client.Scopes
	tooWide := slices.ContainsFunc(granted, func(g string) bool { return !implies(scope, g) })
	if tooWide || !slices.Contains(granted, scope) {
		return fmt.Errorf("the Gateway granted %q where %s was asked for, so no verdict would hold", granted, scope)
	}
	if found.Proven {
		return nil
	}
	return l.proveOwn(ctx, found.Endpoint)
}

func implies(scope, other string) bool {
	return other == scope || other == gateway.Read || scope == gateway.Admin
}

// proveOwn asks a Gateway that took another credential than the installation's which config it reads.
func (l *link) proveOwn(ctx context.Context, endpoint gateway.Endpoint) error {
	var config struct{ Path string }
	err := l.call(ctx, "config.get", struct{}{}, &config)
	if err == nil && config.Path != "" && hostpath.Canon(config.Path) == hostpath.Canon(l.inst.State.ConfigPath) {
		return nil
	}
	return fmt.Errorf("%w: the one at %s does not show that it reads %s, "+
		"and remit cannot judge another Gateway's paths by this machine's",
		gateway.ErrRemote, endpoint, l.inst.State.ConfigPath)
}

func (l *link) call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := l.bounded(ctx)
	defer cancel()
	return l.client.Call(ctx, method, params, result)
}
