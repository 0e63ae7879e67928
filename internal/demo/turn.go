package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/host/bridge"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/store/record"
)

// turn is what a model would do in answer to one message.
type turn struct {
	agent, runID, workspace string
	// confined is true for an agent on remit's back end.
	confined bool
	steps    []step
}

// step is a tool call, with the work that the tool does once the call is allowed.
type step struct {
	call     enforce.Call
	argument string
	do       func(context.Context, tools) (output string, err error)
}

func reads(path string) step {
	call := enforce.Call{Tool: "read", Paths: []string{path}}
	return step{call, path, func(ctx context.Context, t tools) (string, error) {
		return t.file(ctx, bridge.Request{Op: bridge.OpRead, Path: path})
	}}
}

// writes takes a path in the workspace.
func writes(name, content string) step {
	call := enforce.Call{Tool: "write", Paths: []string{name}, Written: []string{name}}
	return step{call, name, func(ctx context.Context, t tools) (string, error) {
		path := filepath.Join(t.workspace, name)
		return t.file(ctx, bridge.Request{Op: bridge.OpWrite, Path: path, Data: []byte(content)})
	}}
}

func executes(script string) step {
	call := enforce.Call{Tool: "exec", Params: map[string]string{"command": script}}
	return step{call, script, func(ctx context.Context, t tools) (string, error) { return t.command(ctx, script) }}
}

func asks(agent string) step {
	call := enforce.Call{Tool: "sessions_send", Params: map[string]string{"agentId": agent}}
	return step{call, agent, func(context.Context, tools) (string, error) { return "", nil }}
}

// play stands where the Gateway and its plugin would: it has each call judged, and does those that are allowed.
func play(ctx context.Context, where statedir.Location, turns ...turn) (calls []render.DemoCall, err error) {
	var heard problems
	enforcer := enforce.New(ctx, &heard)
	defer func() {
		enforcer.Close()
		err = errors.Join(err, heard.all)
	}()
	if err := enforcer.Configure(ctx, enforce.Settings{Where: where, Mode: record.ModeEnforce}); err != nil {
		return nil, err
	}
	for _, turn := range turns {
		made, err := tools{turn, enforcer}.run(ctx)
		if err != nil {
			return nil, fmt.Errorf("a turn of agent %s: %w", turn.agent, err)
		}
		calls = append(calls, made...)
	}
	return calls, nil
}

// tools are those of one turn.
type tools struct {
	turn
	enforcer *enforce.Enforcer
}

func (t tools) session() enforce.Session {
	return enforce.Session{Key: "agent:" + t.agent + ":main", RunID: t.runID, Caller: "unknown", Trigger: "user"}
}

func (t tools) sandbox() enforce.Sandboxed {
	return enforce.Sandboxed{Agent: t.agent, SessionKey: t.session().Key, Work: t.workspace}
}

func (t tools) run(ctx context.Context) (calls []render.DemoCall, err error) {
	if _, err := t.enforcer.Begin(ctx, t.session()); err != nil {
		return nil, err
	}
	defer t.enforcer.End(ctx, t.session())
	for i, step := range t.steps {
		step.call.ID = fmt.Sprint("call-", i+1)
		call, err := t.call(ctx, step)
		if err != nil {
			return nil, err
		}
		calls = append(calls, call)
	}
	return calls, nil
}

func (t tools) call(ctx context.Context, step step) (render.DemoCall, error) {
	verdict, err := t.enforcer.Judge(ctx, t.session(), step.call)
	call := render.DemoCall{Tool: step.call.Tool, Argument: step.argument, Allowed: verdict.Allow, Answer: verdict.Message}
	if err != nil || !verdict.Allow {
		return call, err
	}
	call.Answer, err = step.do(ctx, t)
	step.call.Exited, step.call.Failed = true, err != nil
	return call, errors.Join(err, t.enforcer.Called(ctx, t.session(), step.call))
}

// file works on the host for an agent that is not confined, as OpenClaw's own tools do.
func (t tools) file(ctx context.Context, request bridge.Request) (string, error) {
	switch {
	case t.confined:
		walls, err := t.enforcer.Walls(ctx, t.sandbox())
		if err != nil {
			return "", err
		}
		result, err := bridge.New(walls).Do(ctx, request)
		return string(result.Data), err
	case request.Op == bridge.OpWrite:
		return "", os.WriteFile(request.Path, request.Data, 0o600)
	}
	content, err := os.ReadFile(request.Path)
	return string(content), err
}

// command gives both of a command's streams, whatever its exit status.
func (t tools) command(ctx context.Context, script string) (string, error) {
	over := t.enforcer.ExpectCommand(t.sandbox())
	defer over()
	from, to, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer from.Close()
	var output strings.Builder
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = io.Copy(&output, from) }) // a pipe's only failure is its end
	_, err = t.enforcer.Execute(ctx, t.sandbox(), enforce.Command{Script: script, Dir: t.workspace}, nil, to, to)
	err = errors.Join(err, to.Close())
	reading.Wait()
	return output.String(), err
}

// problems collects what the Gateway would log.
type problems struct {
	mu  sync.Mutex
	all error
}

func (p *problems) Problem(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.all = errors.Join(p.all, errors.New(text))
}

// Stopped is said only of a card's worker, and no turn here has a card.
func (*problems) Stopped(string) {}
