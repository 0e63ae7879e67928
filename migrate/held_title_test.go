package migrate

import (
	"strings"
	"testing"
)

func (in install) titles() map[string]string {
	in.t.Helper()
	held, err := ListHeld(in.t.Context(), in.options(), "")
	check(in.t, err)
	titles := map[string]string{}
	for _, record := range held {
		titles[record.Source+"/"+record.Key] = record.Title
	}
	return titles
}

func TestTitlesOfHeldEntries(t *testing.T) {
	const quoting = `{"card":{"title":"Use SECRET-0123","metadata":{"claim":{"token":`
	cases := map[string]struct{ source, entry, want string }{
		"card":         {cardsSource, `{"card":{"metadata":{"links":[{"title":"A link"}]},"title":"Mine"}}`, "Mine"},
		"only a link":  {cardsSource, `{"card":{"metadata":{"links":[{"title":"A link"}]}}}`, ""},
		"bare":         {cardsSource, `{"title":"No wrapper"}`, "No wrapper"},
		"no text":      {cardsSource, `{"card":{"title":7}}`, ""},
		"no JSON":      {cardsSource, `title`, ""},
		"broken early": {cardsSource, `{"card":{"id":oops,"title" : "Caf\u00e9 \"A\"","notes":"N"}}`, `Café "A"`},
		"cut":          {cardsSource, `{"card":{"title":"Half a tit\u00`, "Half a tit"},
		"one line":     {cardsSource, `{"card":{"title":" A\n\u001b\u202e b "}}`, "A b"},
		"long":         {cardsSource, `{"title":"` + strings.Repeat("é", 300), strings.Repeat("é", 199) + "…"},
		"token":        {cardsSource, quoting + `"SECRET-0123"}}}}`, "Use (hidden)"},
		"unclosed":     {cardsSource, quoting + `"SECRET-0123}}}}`, "Use (hidden)"},
		"unquoted":     {cardsSource, quoting + `SECRET-0123}}}}`, "Use (hidden)"},
		"no token":     {cardsSource, quoting + `null}}}}`, "Use SECRET-0123"},
		"labelled":     {cardsSource, `{"title":"Claim token:\nSECRET-0123"}`, "Claim token: [redacted]"},
		"in use":       {cardsSource, `{"card":{"title":"Use LIVE-0123","no`, "Use (hidden)"},
		"board":        {boardsSource, `{"board":{"name":"Ops"}}`, "Ops"},
		"subscription": {subscriptionsSource, `{"subscription":{"target":"telegram:7"}}`, "telegram:7"},
		"attachment": {
			attachmentsSource, `{"attachment":{"cardId":"in use","fileName":"LIVE-0123.log"}}`, "(hidden).log",
		},
	}
	in := newInstall(t)
	in.put(sidecarDB, cardsSource, "in use", cardEntry("in use", `,"metadata":{"claim":{"token":"LIVE-0123"}}`), 1)
	in.migrate()
	for key, c := range cases {
		in.put(sidecarDB, c.source, key, c.entry, 1)
	}
	_, err := Apply(t.Context(), in.options())
	check(t, err)
	titles := in.titles()
	for key, c := range cases {
		if got, held := titles[c.source+"/"+key]; !held || got != c.want {
			t.Errorf("%s: held %t as %q, want %q", key, held, got, c.want)
		}
	}
}

func TestTitlesOfHeldFlowsAndTasks(t *testing.T) {
	in := copyCase(t, "flows-no-shared-db")
	flow := in.text(flowsDB, "SELECT flow_id FROM flow_runs LIMIT 1")
	labelled := in.text(tasksDB, "SELECT min(task_id) FROM task_runs")
	bare := in.text(tasksDB, "SELECT max(task_id) FROM task_runs")
	in.exec(flowsDB, "UPDATE flow_runs SET status = 'odd', goal = 'Send the report' WHERE flow_id = ?", flow)
	in.exec(tasksDB, "UPDATE task_runs SET status = 'odd', label = NULL, task = 'Dig. Claim token: SECRET-0123'")
	in.exec(tasksDB, "UPDATE task_runs SET label = 'Use SECRET-0123' WHERE task_id = ?", labelled)
	in.exec(tasksDB, "INSERT OR IGNORE INTO task_delivery_state (task_id) VALUES (?)", labelled)
	in.migrate()
	titles := in.titles()
	for name, want := range map[string]string{
		"flow_runs/" + flow: "Send the report", "task_runs/" + bare: "Dig. Claim token: [redacted]",
		"task_runs/" + labelled: "Use [redacted]", "task_delivery_state/" + labelled: "Use [redacted]",
	} {
		equal(t, name, titles[name], want)
	}
}
