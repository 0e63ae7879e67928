package hook

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"reflect"
	"sync"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/store/rulefiles"
	"github.com/remit/remit/policy"
)

const maxRequestsAtOnce = 64

// server is the process that a Gateway keeps.
type server struct {
	where openclaw.Location
	out   io.Writer
	tasks sync.WaitGroup // what goes on beside the answers

	refusals record.Refusals

	mu      sync.Mutex
	latest  Request // for its settings
	sources []policy.Source
	rules   *policy.Evaluator
	runs    map[runKey]*run
	adopted sync.Once
	strays  []stray
}

// Serve answers a line of JSON with one, in any order, until its input ends. Between the
// requests it watches the cards of the runs that it has been told about.
func Serve(ctx context.Context, in io.Reader, out io.Writer, where openclaw.Location) error {
	policy.Prepare("gate")
	s := &server{where: where, out: out, runs: map[runKey]*run{}}
	watching, stop := context.WithCancel(ctx)
	s.tasks.Go(func() { s.watch(watching) })
	s.tasks.Go(func() { s.keepRecords(watching) })
	var requests errgroup.Group
	requests.SetLimit(maxRequestsAtOnce)
	lines := bufio.NewScanner(in)
	for lines.Buffer(nil, maxRequestBytes); ctx.Err() == nil && lines.Scan(); {
		var request Request
		if err := json.Unmarshal(lines.Bytes(), &request, openclaw.LenientJSON); err != nil {
			s.say(Answer{ID: request.ID, Message: noVerdict, Problems: []string{"a request is not JSON of the known form"}})
			continue
		}
		requests.Go(func() error {
			answer, err := s.answer(ctx, request)
			if err != nil {
				answer = Answer{Message: noVerdict, Problems: []string{err.Error()}}
			}
			answer.ID = request.ID
			s.say(answer)
			return nil
		})
	}
	_ = requests.Wait()
	stop()
	s.tasks.Wait()
	return lines.Err()
}

const noVerdict = "remit gave no verdict; run remit plugin status"

func (s *server) say(answer Answer) {
	answer.Version = hookVersion
	line, _ := json.Marshal(answer, openclaw.LenientJSON) // plain data always encodes
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.out.Write(append(line, '\n')) // a Gateway that has gone also ends the input
}

func (s *server) warn(err error, format string, args ...any) {
	if err != nil {
		s.say(Answer{Problems: []string{fmt.Sprintf(format, args...) + ": " + err.Error()}})
	}
}

func (s *server) answer(ctx context.Context, request Request) (Answer, error) {
	if err := request.check(askPrepare, askRun, askStatus, askCall, askCalled, askEnd); err != nil {
		return Answer{}, err
	}
	state, err := openclaw.Locate(request.location(s.where))
	if err != nil {
		return Answer{}, err
	}
	s.mu.Lock()
	s.latest = request
	s.mu.Unlock()
	s.adopted.Do(func() { s.adopt(ctx, state, request.Gateway) })
	switch request.Ask {
	case askStatus:
		return Answer{Policy: s.currentRules(state).Digest()}, nil
	case askPrepare:
		return s.prepare(ctx, state, request)
	}
	r := s.runOf(state, request)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case request.Ask == askEnd:
		r.end(ctx)
		return Answer{}, nil
	case request.Ask == askCalled:
		return Answer{}, r.settleOwnChange(ctx, request.Call)
	case request.Ask == askRun || !r.begun():
		// A harness that does not ask before a run is judged at its first call.
		if answer, err := r.begin(ctx, request); err != nil || request.Ask == askRun || !r.begun() {
			return answer, err
		}
	}
	return r.judgeCall(ctx, request)
}

// currentRules compiles the operator's rules again only when their files have changed.
func (s *server) currentRules(state openclaw.State) *policy.Evaluator {
	sources := rulefiles.Read(state)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rules == nil || !reflect.DeepEqual(sources, s.sources) {
		s.rules, s.sources = policy.New(sources...), sources
	}
	return s.rules
}

func (s *server) settings() Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

func (s *server) open(ctx context.Context) (*openclaw.Installation, error) {
	return openclaw.Open(ctx, s.settings().location(s.where), "")
}
