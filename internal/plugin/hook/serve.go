// Package hook is the wire between the plugin inside the Gateway and package enforce.
package hook

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/status"
)

const (
	maxRequestsAtOnce = 64
)

// reply is what the plugin reads back.
type reply struct {
	Version  int      `json:"version"`
	ID       int      `json:"id,omitzero"` // the request's; 0 for news that nobody asked for
	Allow    bool     `json:"allow"`
	Confined bool     `json:"confined,omitzero"`
	Followed bool     `json:"followed,omitzero"` // the call's end is to be told
	Watching bool     `json:"watching,omitzero"` // the calls of agents that are not bound are to be told
	Message  string   `json:"message,omitempty"`
	Problems []string `json:"problems,omitempty"`
	Policy   string   `json:"policy,omitempty"`  // the digest, for a status
	Grants   bool     `json:"grants,omitzero"`   // for a status: this remit judges by them
	Stopped  string   `json:"stopped,omitempty"` // a session whose processes are to be ended

	Tools   *wantedTable      `json:"tools,omitzero"`
	StandIn map[string]string `json:"standIn,omitempty"` // the environment of a command's stand-in
	Backend *status.Backend   `json:"backend,omitzero"`
	Files   *invitation       `json:"files,omitzero"`
}

// server is what the answers to one Gateway share.
type server struct {
	where      statedir.Location
	enforcer   *enforce.Enforcer
	exemptions *upkeep
	commands   *commands
	files      *fileTools
}

// Serve answers a line of JSON with one, in any order, until its input ends. The commands that still run may then
// finish, unless the process that started this one has gone.
func Serve(ctx context.Context, in io.Reader, out io.Writer, where statedir.Location) error {
	noVerdict := "remit gave no verdict; run " + where.Shell().Remit("plugin status")
	gateway := os.Getppid()
	replies := &replyWriter{out: out}
	enforcer := enforce.New(ctx, replies)
	defer enforcer.Close()
	replies.watch(enforcer.Watching)
	s := server{where, enforcer, &upkeep{listener: replies}, newCommands(enforcer), &fileTools{wallsOf: enforcer.Walls}}
	defer s.commands.close()
	defer s.files.serving.Wait()
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { s.exemptions.run(ctx) })
	requests := newWorkers(maxRequestsAtOnce)
	var ends sequence
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRequestBytes)
	for ctx.Err() == nil && lines.Scan() {
		var asked request
		if err := json.Unmarshal(lines.Bytes(), &asked, lenient.JSON); err != nil {
			replies.send(reply{ID: asked.ID, Message: noVerdict, Problems: []string{"a request is not JSON of the known form"}})
			continue
		}
		await, done := ends.place(asked)
		requests.do(func() {
			await()
			defer done()
			answer, err := s.answer(ctx, asked)
			if err != nil {
				answer = reply{Message: noVerdict, Problems: []string{err.Error()}}
			}
			answer.ID = asked.ID
			replies.send(answer)
		})
	}
	requests.finish()
	enforcer.HandOver()
	s.commands.finish(ctx, gateway)
	return lines.Err()
}

func (s server) answer(ctx context.Context, asked request) (reply, error) {
	where, enforcer := s.where, s.enforcer
	if err := asked.checkVersion(where); err != nil {
		return reply{}, err
	}
	if asked.Ask == askTools {
		return reply{Tools: newWantedTable()}, nil // the plugin keeps this answer, so nothing may make it fail
	}
	settings := asked.settings(where)
	if err := enforcer.Configure(ctx, settings); err != nil {
		return reply{}, err
	}
	if asked.Gateway != "" { // any other asker only tries the binary, which must change nothing
		s.exemptions.where.Store(&settings.Where)
	}
	session := asked.session()
	switch asked.Ask {
	case askStatus:
		s.exemptions.check(ctx)
		answer := reply{Policy: enforcer.PolicyDigest(), Grants: true}
		if asked.Probe {
			answer.Backend = status.TryBackend(ctx)
		}
		return answer, nil
	case askPrepare:
		return verdict(enforcer.Prepare(ctx, session, asked.Dispatching))
	case askRun:
		return verdict(enforcer.Begin(ctx, session))
	case askCall:
		if enforcer.Spares(ctx, session) {
			// The plugin has not heard yet.
			return reply{Allow: true, Followed: enforcer.Witness(ctx, session, asked.Call)}, nil
		}
		return verdict(enforcer.Judge(ctx, session, asked.Call))
	case askWitness:
		return reply{Followed: enforcer.Witness(ctx, session, asked.Call)}, nil
	case askCalled:
		return reply{}, enforcer.Called(ctx, session, asked.Call)
	case askEnd:
		enforcer.End(ctx, session)
		return reply{}, nil
	case askExpect:
		return reply{}, enforcer.Expect(ctx, asked.Sandbox)
	case askTicket:
		standIn, err := s.commands.ticket(ctx, asked.Sandbox, asked.Command)
		return reply{StandIn: standIn}, err
	case askFiles:
		invited, err := s.files.invite(ctx, enforcer.State().Shell())
		return reply{Files: invited}, err
	case askDiscard:
		return reply{Allow: true}, enforcer.Discard(asked.Sandbox)
	}
	return reply{}, fmt.Errorf("the plugin asks for %q, which this remit does not know; run %s",
		asked.Ask, where.Shell().Remit("plugin install"))
}

func verdict(answer enforce.Answer, err error) (reply, error) {
	return reply{
		Allow: answer.Allow, Confined: answer.Confined, Followed: answer.Followed,
		Message: answer.Message, Problems: answer.Problems,
	}, err
}

// replyWriter writes whole lines, and is the enforcer's listener.
type replyWriter struct {
	mu       sync.Mutex
	out      io.Writer
	watching func() bool
}

func (w *replyWriter) watch(watching func() bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watching = watching
}

func (w *replyWriter) Problem(text string) { w.send(reply{Problems: []string{text}}) }

func (w *replyWriter) Stopped(sessionKey string) { w.send(reply{Stopped: sessionKey}) }

func (w *replyWriter) send(r reply) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// It is read under the lock, so that the last line is the latest word.
	r.Version, r.Watching = wireVersion, w.watching != nil && w.watching()
	line, _ := json.Marshal(r, lenient.JSON) // plain data always encodes
	_, _ = w.out.Write(append(line, '\n'))   // a Gateway that has gone also ends the input
}
