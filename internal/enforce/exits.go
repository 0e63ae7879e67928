package enforce

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/release"
)

// Option is one value of a parameter that may have several, or whose type matters.
type Option struct {
	Param string `json:"param"`
	Type  string `json:"type"`
	Text  string `json:"text"`
}

// values gives every value of a parameter that is not blank.
func (c Call) values(name string) []string {
	texts := []string{c.text(name)}
	for _, option := range c.Options {
		if option.Param == name {
			texts = append(texts, option.Text)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func hasExit(tool input.Tool, kind, param string) bool {
	return slices.ContainsFunc(tool.Exits, func(exit release.ToolExit) bool {
		return exit.Kind == kind && exit.Param == param
	})
}

// addExitFacts adds what tells whether a bound agent's call gets past the grants.
func (r *run) addExitFacts(ctx context.Context, in *input.ToolCall, call *Call) (err error) {
	if len(call.Paths) == 0 && in.Class == "read" && in.Entry.Roots == "files" {
		call.Paths = []string{"."} // what it lists or searches when it is given no folder
	}
	for _, given := range call.Options {
		option := input.CallOption{Param: given.Param, Type: given.Type, Text: given.Text}
		switch {
		case given.Text == "":
		case hasExit(in.Entry, "model", given.Param):
			agent := r.around.config.Agent(cmp.Or(agentID(call.text("agentId")), r.Run.Agent))
			option.Runtimes = addedRuntimes(r.around.config, agent, given.Text)
		case hasExit(in.Entry, "stored_job", given.Param):
			option.RunsCode, err = r.around.view.jobRunsCode(ctx, given.Text)
		}
		if err != nil {
			return err
		}
		in.Options = append(in.Options, option)
	}
	return nil
}

func addedRuntimes(cfg *config.Config, agent config.Agent, model string) (ids []string) {
	own := cfg.Runtimes(agent, config.Session{}, "")
	for _, runtime := range cfg.Runtimes(agent, config.Session{}, model) {
		if !slices.ContainsFunc(own, func(had config.Runtime) bool { return had.ID == runtime.ID }) {
			ids = append(ids, runtime.ID)
		}
	}
	return ids
}

// jobRunsCode is read anew each time, since a job may be younger than the view.
func (v *view) jobRunsCode(ctx context.Context, id string) (bool, error) {
	inst := v.inst.Reopen()
	defer inst.Close()
	return inst.JobRunsCode(ctx, id)
}
