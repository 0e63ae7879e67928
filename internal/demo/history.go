package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/alchemy/json5"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/flows/control"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/store/record"
)

var (
	//go:embed history.json5
	history []byte
	//go:embed grants.json5
	boardGrants string
)

// heldCard has a word for a time, so the migration holds it back.
const heldCard = `,{"id": "8d47a1f7-06b5-4c34-a9f8-a3d6b4e2f701", "title": "Tidy the changelog", "status": "todo",
	"priority": "low",
	"labels": [], "position": 8000, "createdAt": 1779962880000, "updatedAt": "yesterday"}]`

// Open builds the example in root, with enough history to fill every page, and gives a writer's
// session on it. Its engine runs until stop is called.
func Open(ctx context.Context, root string, note func(string)) (session *api.Session, stop func(), err error) {
	example, err := start(ctx, root, slices.Concat(bytes.TrimRight(legacyCards, "]\r\n"), []byte(heldCard)))
	if err != nil {
		return nil, nil, err
	}
	session, err = example.addHistory(ctx, note)
	if err != nil {
		example.engine.close()
		return nil, nil, err
	}
	return session, example.engine.close, nil
}

func (e *example) addHistory(ctx context.Context, note func(string)) (*api.Session, error) {
	if _, err := e.migrate(ctx); err != nil {
		return nil, err
	}
	session, err := api.Open(e.board(), api.Write, note)
	if err != nil {
		return nil, err
	}
	session.Offline = true
	return session, errors.Join(replay(ctx, *session), e.recordChats(ctx), e.recordVerdicts(ctx, session))
}

// recordChats binds two agents. One of them changes files, and the other is refused.
func (e *example) recordChats(ctx context.Context) error {
	const workspace = "projects/monorepo/web"
	err := e.write(map[string]string{
		"state/" + grantsFile:      boardGrants,
		workspace + "/download.md": "# Download\n\nThe newest version is 2.3.\nUnpack it, and run setup.\n",
	})
	if err != nil {
		return err
	}
	_, err = play(ctx, e.board(), turn{
		agent: "web", runID: "announce-release", workspace: e.path(workspace),
		steps: []step{
			writes("download.md", "# Download\n\nThe newest version is 2.4.\nUnpack it, and run setup.\n"),
			writes("news.md", "# New in 2.4\n\n- Exports keep their column order.\n"),
		},
	}, turn{agent: "desk", runID: "ask-docs", steps: []step{asks("docs")}})
	return err
}

func replay(ctx context.Context, session api.Session) error {
	var calls []struct {
		Ago        int
		As, Method string
		Params     param.Object
	}
	if err := json5.Unmarshal(history, &calls); err != nil {
		return err
	}
	ids := map[string]string{}
	for _, call := range calls {
		session.Clock = func() time.Time { return time.Now().Add(-time.Duration(call.Ago) * time.Minute) }
		for key, value := range call.Params {
			call.Params[key] = withIDs(value, ids)
		}
		result, err := session.Call(ctx, call.Method, call.Params)
		if err != nil {
			return fmt.Errorf("%s: %w", call.Method, err)
		}
		switch result := result.(type) {
		case api.CardResult:
			ids[call.As] = result.Card.ID
		case control.Result:
			if !result.Applied {
				return fmt.Errorf("%s: %s", call.Method, result.Message)
			}
			ids[call.As] = result.Flow.FlowID
		}
	}
	return nil
}

func withIDs(value any, ids map[string]string) any {
	switch value := value.(type) {
	case string:
		if name, named := strings.CutPrefix(value, "$"); named {
			return ids[name]
		}
	case []any:
		for i := range value {
			value[i] = withIDs(value[i], ids)
		}
	}
	return value
}

// recordVerdicts puts the gate's verdicts on the ready cards into the decision record, as an observing plugin would.
func (e *example) recordVerdicts(ctx context.Context, session *api.Session) error {
	report, err := e.check(ctx)
	for _, d := range report.Decisions {
		entry := record.Record{
			Source: "demo", Mode: record.ModeObserve, Caller: api.Write, PolicyDigest: report.Policy,
			CardID: d.CardID, Title: d.Title, Agent: d.Agent, SessionKey: d.SessionKey, Authority: d.Authority, Allow: d.Allow,
		}
		entry.SetReasons(d.Reasons, d.Warnings)
		_, failed := record.Append(ctx, session.State, entry)
		err = errors.Join(err, failed)
	}
	return err
}
