package migrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

// fields is a flow or task row by column name. Sidecars differ in the columns that they have.
type fields map[string]any

func fieldsOf(row sqlite.Row) fields {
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
	f[name] = text
	if text == "" {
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
	owner := cmp.Or(
		f.trimmed("owner_key"), requester, "system:"+runtime+":"+cmp.Or(f.text("source_id"), f.text("task_id")),
	)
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
	if f.reconciling() {
		f["status"] = "lost"
	}
	f.fill(int64(0), "created_at")
	f.fill("", "task")
}

// reconciling is a status that old releases gave a task whose run they could no longer find.
func (f fields) reconciling() bool { return f["task_id"] != nil && f.text("status") == "reconciling" }

// agentOf gives the id in a session key of the form agent:<id>:<rest>.
func agentOf(sessionKey string) string {
	parts := strings.SplitN(strings.ToLower(strings.TrimSpace(sessionKey)), ":", 3)
	if len(parts) < 3 || parts[0] != "agent" || parts[2] == "" {
		return ""
	}
	return strings.TrimSpace(parts[1])
}

// row applies OpenClaw's rules to the fields, and says what would keep it from loading the result.
func (f fields) row(into *sqlite.Table) (sqlite.Row, *flaw) {
	switch into.Name {
	case flows.FlowsTable.Name:
		f.restateFlow()
	case flows.TasksTable.Name:
		f.restateTask()
	}
	row := into.NewRow()
	var why *flaw
	for i, column := range into.Columns {
		value := f[column.Name]
		if number, ok := value.(float64); ok && column.Kind == sqlite.Integer {
			if whole, fits := sqlite.Truncate(number); fits {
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

func checkField(in *sqlite.Table, column sqlite.Column, value any) *flaw {
	text, isText := value.(string)
	_, isInteger := value.(int64)
	known := flows.KnownValues[in.Name][column.Name]
	switch {
	case column.Required && sqlite.Blank(value):
		return invalid("%s is missing or empty", column.Name)
	case value == nil:
	case column.Kind == sqlite.Integer && !isInteger:
		return invalid("%s is not a number in range", column.Name)
	case column.Kind != sqlite.Integer && !isText:
		return invalid("%s is not text", column.Name)
	case !utf8.ValidString(text):
		return invalid("%s is not UTF-8", column.Name)
	case known != nil && text != "" && !slices.Contains(known, text):
		return invalid("OpenClaw does not know the %s %.40q", column.Name, text)
	}
	return nil
}
