package migrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/remit/remit/internal/table"
	"github.com/remit/remit/internal/taskflow"
)

// fields is a flow or task row by column name. Sidecars differ in the columns that they have.
type fields map[string]any

func fieldsOf(row table.Row) fields {
	f := fields{}
	for i, column := range row.Table.Columns {
		f.set(column.Name, row.Values[i])
	}
	return f
}

func (f fields) set(name string, value any) {
	switch v := value.(type) {
	case []byte:
		value = string(v)
	case float64:
		if math.IsInf(v, 0) {
			value = fmt.Sprint(v) // JSON has no infinity
		}
	}
	f[name] = value
}

func (f fields) text(name string) string {
	text, _ := f[name].(string)
	return text
}

func (f fields) trimmed(name string) string { return strings.TrimSpace(f.text(name)) }

func (f fields) setOrNull(name, text string) {
	if f[name] = text; text == "" {
		f[name] = nil
	}
}

func (f fields) fill(value any, names ...string) {
	for _, name := range names {
		if f[name] == nil {
			f[name] = value
		}
	}
}

func (f fields) restateFlow() {
	f["owner_key"] = cmp.Or(f.trimmed("owner_key"), f.trimmed("owner_session_key"))
	if f.text("sync_mode") == "task_mirrored" || f.text("shape") == "single_task" {
		f["sync_mode"], f["controller_id"] = "task_mirrored", nil
	} else {
		f["sync_mode"], f["controller_id"] = "managed", cmp.Or(f.trimmed("controller_id"), "core/legacy-restored")
	}
	f.fill(int64(0), "revision", "created_at", "updated_at")
	f.fill("", "goal")
}

func (f fields) restateTask() {
	runtime, requester := f.text("runtime"), f.trimmed("requester_session_key")
	owner := cmp.Or(f.trimmed("owner_key"), requester, "system:"+runtime+":"+cmp.Or(f.text("source_id"), f.text("task_id")))
	f["owner_key"] = owner
	if f.text("scope_kind") == "system" || strings.HasPrefix(owner, "system:") {
		f["scope_kind"], f["requester_session_key"] = "system", ""
	} else {
		f["scope_kind"], f["requester_session_key"] = "session", cmp.Or(requester, owner)
	}

	// Old releases stored the requester's agent where later ones store the agent that does the work.
	agent, requesterAgent := f.trimmed("agent_id"), f.trimmed("requester_agent_id")
	if runtime == "subagent" || runtime == "acp" {
		child := agentOf(f.text("child_session_key"))
		requesterAgent = cmp.Or(requesterAgent, agentOf(owner), agentOf(requester))
		if requesterAgent == "" && child != "" && child != agent {
			requesterAgent = agent
		}
		if requesterAgent != "" {
			agent = cmp.Or(child, agent)
		}
	}
	f.setOrNull("agent_id", agent)
	f.setOrNull("requester_agent_id", requesterAgent)
	f.setOrNull("run_id", f.trimmed("run_id"))
	f.setOrNull("child_session_key", f.trimmed("child_session_key"))
	if f.text("delivery_status") == "not-requested" {
		f["delivery_status"] = "not_applicable"
	}
	f.fill(int64(0), "created_at")
	f.fill("", "task")
}

// agentOf gives the id in a session key of the form agent:<id>:<rest>.
func agentOf(sessionKey string) string {
	parts := strings.SplitN(strings.ToLower(strings.TrimSpace(sessionKey)), ":", 3)
	if len(parts) < 3 || parts[0] != "agent" || parts[2] == "" {
		return ""
	}
	return strings.TrimSpace(parts[1])
}

// row applies OpenClaw's rules to the fields, and says what would keep it from loading the result.
func (f fields) row(into *table.Table) (table.Row, *flaw) {
	switch into.Name {
	case taskflow.FlowsTable.Name:
		f.restateFlow()
	case taskflow.TasksTable.Name:
		f.restateTask()
	}
	row := into.NewRow()
	var why *flaw
	for i, column := range into.Columns {
		value := f[column.Name]
		if number, ok := value.(float64); ok && column.Kind == table.Integer {
			if whole, fits := table.Truncate(number); fits {
				value = whole
			}
		}
		row.Values[i] = value
		if why == nil {
			why = checkField(into, column, value)
		}
	}
	return row, why
}

func checkField(in *table.Table, column table.Column, value any) *flaw {
	text, isText := value.(string)
	_, isInteger := value.(int64)
	known := taskflow.KnownValues[in.Name][column.Name]
	switch {
	case column.Required && table.Blank(value):
		return invalid("%s is missing or empty", column.Name)
	case value == nil:
	case column.Kind == table.Integer && !isInteger:
		return invalid("%s is not a number in range", column.Name)
	case column.Kind != table.Integer && !isText:
		return invalid("%s is not text", column.Name)
	case known != nil && text != "" && !slices.Contains(known, text):
		return invalid("OpenClaw does not know the %s %.40q", column.Name, text)
	}
	return nil
}
