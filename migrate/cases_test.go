package migrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

type expectation struct {
	Tables   map[string][]map[string]any
	Counts   map[string]int
	Flows    []map[string]any
	Tasks    []map[string]any
	Delivery []map[string]any `json:"task_delivery"`
	Held     []string
}

func (in install) meets(name string, result Result) {
	in.t.Helper()
	text, err := os.ReadFile(testenv.Testdata("migrate", name, "expected.json"))
	check(in.t, err)
	var want expectation
	check(in.t, json.Unmarshal(text, &want))
	for table, rows := range want.Tables {
		equal(in.t, table, sortedJSON(in.t, in.query(boardDB, "SELECT * FROM "+table)), sortedJSON(in.t, rows))
	}
	for table, count := range want.Counts {
		equal(in.t, table, len(in.query(boardDB, "SELECT * FROM "+table)), count)
	}
	for table, rows := range map[string][]map[string]any{
		"flow_runs": want.Flows, "task_runs": want.Tasks, "task_delivery_state": want.Delivery,
	} {
		columns := strings.Fields(in.text(sharedDB, fmt.Sprintf("SELECT name FROM pragma_table_info('%s')", table)))
		for _, row := range rows {
			maps.DeleteFunc(row, func(column string, _ any) bool { return !slices.Contains(columns, column) })
		}
		equal(in.t, table, sortedJSON(in.t, in.query(sharedDB, "SELECT * FROM "+table)), sortedJSON(in.t, rows))
	}
	slices.Sort(want.Held)
	equal(in.t, "held", heldKeys(result), want.Held)
	equal(in.t, "Workboard entries left", in.entries("plugin_id = 'workboard'"), nil)
	equal(in.t, "a flow or task sidecar is left", exists(in.path(flowsDB)) || exists(in.path(tasksDB)), false)
}

func (in install) entries(where string) []map[string]any {
	query := "SELECT * FROM plugin_state_entries WHERE " + where
	return append(in.query(sidecarDB, query), in.query(sharedDB, query)...)
}

func TestRecordedCases(t *testing.T) {
	cases, err := os.ReadDir(testenv.Testdata("migrate"))
	check(t, err)
	for _, folder := range cases {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			in, original := copyCase(t, folder.Name()), copyCase(t, folder.Name())
			result := in.migrate()
			in.meets(folder.Name(), result)
			equal(
				t, "other plugins' entries", in.entries("plugin_id != 'workboard'"), original.entries("plugin_id != 'workboard'"),
			)

			counted := 0
			for _, tally := range result.Sources {
				if strings.HasPrefix(tally.Source, "workboard.") {
					counted += tally.Migrated + tally.Present + tally.Superseded + tally.Expired + tally.Held
				}
			}
			equal(t, "entries accounted for", counted, len(original.entries("plugin_id = 'workboard'")))
		})
	}
}

func TestNextRunFinishesAfterAStopAtAnyStep(t *testing.T) {
	stop := errors.New("stop")
	for _, name := range []string{
		"shared-session", "sidecar-and-shared", "flows-no-shared-db", "target-exists", "attachment-faults",
	} {
		for _, step := range (&run{}).steps() {
			t.Run(name+"/"+step.name, func(t *testing.T) {
				t.Parallel()
				in := copyCase(t, name)
				_, err := execute(t.Context(), in.options(), &run{before: func(at string) error {
					if at == step.name {
						return stop
					}
					return nil
				}})
				equal(t, "stopped", errors.Is(err, stop), true)
				in.meets(name, in.migrate())
			})
		}
	}
}
