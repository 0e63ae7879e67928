package repair

import (
	sqldriver "database/sql/driver"
	"fmt"
	"strings"

	driver "modernc.org/sqlite"

	"github.com/remit/remit/internal/board"
)

// A card with no authority adopts its caller's, so one whose authority is lost gets an empty one.
const (
	noAuthority      = `json('{"unrestricted":false,"roots":[],"writable":false}')`
	boardID          = "coalesce(nullif(CAST(board_id AS TEXT), ''), 'default')"
	lockedAutomation = "json_object('boardId', " + boardID + ", 'workspaceAccess', " + noAuthority + ")"
)

// These are NULL where the JSON is invalid, on which SQLite's JSON functions would fail.
const (
	automation = "iif(json_valid(CAST(automation_json AS TEXT)), CAST(automation_json AS TEXT), NULL)"
	claim      = "iif(json_valid(CAST(claim_json AS TEXT)), CAST(claim_json AS TEXT), NULL)"
	hasOwner   = "(json_type(" + claim + ", '$.ownerId') IS 'text' AND trim(" + claim + " ->> '$.ownerId') <> '')"
)

func incompleteExecutions(s schema) []rule {
	firstOf := func(columns ...string) string {
		var value strings.Builder
		for _, column := range columns {
			fmt.Fprintf(&value, "WHEN typeof(%[1]s) IN ('integer', 'real') THEN CAST(%[1]s AS INTEGER) ", column)
		}
		return fmt.Sprintf("CASE %sELSE %d END", &value, s.now)
	}
	values := map[string]string{
		"execution_mode": "'manual'", "execution_status": "'idle'",
		"execution_started_at": firstOf("started_at", "execution_updated_at", "created_at"),
		"execution_updated_at": firstOf("updated_at"),
	}
	var rules []rule
	for _, column := range board.ExecutionNeeds {
		rules = append(rules, rule{cards, column, "execution_id <> '' AND coalesce(" + column + ", '') = ''", values[column]})
	}
	return rules
}

// misshapen holds when any of these paths of the automation has a value that is not of the types.
func misshapen(types string, paths ...string) string {
	conditions := make([]string, len(paths))
	for i, path := range paths {
		conditions[i] = fmt.Sprintf("json_type(%s, '$%s') NOT IN ('null', %s)", automation, path, types)
	}
	return strings.Join(conditions, " OR ")
}

// These ask the board's own reader, so that every card which it calls damaged has a repair.
func init() {
	driver.MustRegisterDeterministicScalarFunction("readable", 3,
		func(_ *driver.FunctionContext, args []sqldriver.Value) (sqldriver.Value, error) {
			return board.Readable(fmt.Sprint(args[0]), fmt.Sprint(args[1]), fmt.Sprint(args[2])), nil
		})
	driver.MustRegisterDeterministicScalarFunction("readable_automation", 1,
		func(_ *driver.FunctionContext, args []sqldriver.Value) (sqldriver.Value, error) {
			return board.ReadableAutomation(fmt.Sprint(args[0]))
		})
}

// unreadable replaces JSON that is valid, but of a shape with which the card cannot be read.
func unreadable(table, column, value string) rule {
	where := fmt.Sprintf("iif(%s, NOT readable('%s', '%s', CAST(%[3]s AS TEXT)), false)",
		validJSON(column), table, column)
	return rule{table, column, where, value}
}

// misshapenJSON begins with what [board.WorkOrder] calls damage, since that decides the card's authority.
func misshapenJSON(schema) []rule {
	whole := misshapen("'object'", "") +
		" OR (SELECT count(*) > count(DISTINCT fullkey) FROM json_tree(" + automation + "))"
	workspace := misshapen("'object'", ".workspace") + " OR " +
		misshapen("'text'", ".workspace.kind", ".workspace.path", ".workspace.branch", ".workspace.sourcePath",
			".workspace.sourceBranch")
	access := strings.Join([]string{
		misshapen("'object'", ".workspaceAccess"),
		misshapen("'array'", ".workspaceAccess.roots"),
		misshapen("'true', 'false'", ".workspaceAccess.unrestricted", ".workspaceAccess.writable"),
		"EXISTS (SELECT 1 FROM json_each(" + automation + ", '$.workspaceAccess.roots') WHERE type NOT IN ('text', 'null'))",
	}, " OR ")
	locked := "json_set(" + automation + ", '$.workspaceAccess', " + noAuthority + ")"
	return []rule{
		{cards, "automation_json", whole, lockedAutomation},
		{cards, "automation_json", workspace, "json_remove(" + locked + ", '$.workspace')"},
		{cards, "automation_json", access, locked},
		{
			cards, "automation_json", misshapen("'text'", ".boardId"),
			"json_set(" + automation + ", '$.boardId', " + boardID + ")",
		},
		unreadable(cards, "automation_json", "readable_automation("+automation+")"),
		unreadable(cards, "claim_json", "NULL"),
		unreadable(cards, "stale_json", "NULL"),
		unreadable("workboard_card_diagnostics", "actions_json", "'[]'"),
	}
}

func ownerlessClaims(schema) []rule {
	return []rule{{cards, "claim_json", "json_type(" + claim + ") <> 'null' AND NOT " + hasOwner, "NULL"}}
}

func finishedClaims(schema) []rule {
	const finished = "(status = 'done' OR status IN ('review', 'blocked') AND execution_status IS NOT 'running')"
	return []rule{{cards, "claim_json", finished + " AND " + hasOwner, "NULL"}}
}

// releasedExecutions leaves out a run that never had a claim, such as one that the dashboard started.
func releasedExecutions(s schema) []rule {
	if !s.has("workboard_card_events", "") {
		return nil
	}
	const released = "execution_status = 'running' AND claim_json IS NULL AND " +
		"(status <> 'running' OR " +
		"EXISTS (SELECT 1 FROM workboard_card_events WHERE card_id = " + cards + ".id AND kind = 'claimed'))"
	return []rule{
		{cards, "status", "status = 'running' AND " + released, "'blocked'"},
		{cards, "execution_status", released, "'blocked'"},
	}
}

// absent holds when no row of a table has this id. An id stored as BLOB counts, or mending one
// kind of damage would remove rows that only have another. Both look-ups use the primary key.
func absent(id, table, key string) string {
	return fmt.Sprintf(
		"NOT EXISTS (SELECT 1 FROM %s other WHERE other.%s IN (CAST(%[3]s AS TEXT), CAST(%[3]s AS BLOB)))", table, key, id,
	)
}

// orphanRows are fatal only before the STRICT rebuild, which checks foreign keys.
func orphanRows(strict bool) func(schema) []rule {
	return func(s schema) []rule {
		if s.strict != strict || !s.has(cards, "") {
			return nil
		}
		kept := board.KeptTable.Name
		rules := []rule{{table: kept, where: absent(kept+".card_id", cards, "id")}}
		for _, child := range board.CardChildren {
			rules = append(rules, rule{table: child.Name, where: absent(child.Name+".card_id", cards, "id")})
		}
		return rules
	}
}

func emptyAttachments(s schema) []rule {
	if !s.has(blobs, "") {
		return nil
	}
	where := absent(attachments+".id", blobs, "attachment_id") + " OR byte_size > 0 AND " + contentSize + " = 0"
	return []rule{{table: attachments, where: where}}
}

const contentSize = "(SELECT octet_length(content) FROM " + blobs + " WHERE attachment_id = " + attachments + ".id)"

func wrongSizes(s schema) []rule {
	if !s.has(blobs, "") {
		return nil
	}
	return []rule{{attachments, "byte_size", "nullif(" + contentSize + ", 0) <> byte_size", contentSize}}
}

func orphanBlobs(s schema) []rule {
	if !s.has(attachments, "") {
		return nil
	}
	return []rule{{table: blobs, where: absent(blobs+".attachment_id", attachments, "id")}}
}

func danglingLinks(s schema) []rule {
	if !s.has(cards, "") {
		return nil
	}
	return []rule{{table: links, where: "target_card_id <> '' AND " + absent(links+".target_card_id", cards, "id")}}
}
