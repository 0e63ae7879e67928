// Package repair finds and mends damage in a board and in the flow and task registries. One list
// of SQL rules serves both [Scan] and [Apply], so a repair changes exactly what a scan names.
package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/statedir"
)

// Kind is one kind of damage.
type Kind struct {
	Code     string
	Database string
	Fatal    bool   // OpenClaw cannot list or load while it lasts
	Absence  bool   // something is missing, which a pending migration may yet bring
	Problem  string // follows "2 rows with"
	Remedy   string

	rules func(schema) []rule
}

const boardDB, shared = statedir.BoardDB, statedir.SharedDB

const (
	notTextProblem = "a BLOB that is not UTF-8 where text belongs, which blocks the move to STRICT tables"
	notTextRemedy  = "converts each value, with U+FFFD for the bytes that are no text"
)

// Kinds lists every kind, in the order in which they are mended: types first, since later rules read values.
var Kinds = []Kind{
	{Code: "board.wrong_type", Database: boardDB, Fatal: true, rules: wrongTypes,
		Problem: "a value of the wrong type, such as text stored as BLOB, which blocks the move to STRICT tables",
		Remedy:  "converts each value; a time that is no number is cleared or replaced"},
	{
		Code:     "board.not_text",
		Database: boardDB,
		Fatal:    true,
		rules:    notText,
		Problem:  notTextProblem,
		Remedy:   notTextRemedy,
	},
	{Code: "board.fractional_time", Database: boardDB, Fatal: true, rules: fractions,
		Problem: "a fractional time or count, which blocks the move to STRICT tables",
		Remedy:  "drops the fraction"},
	{Code: "board.empty_field", Database: boardDB, Fatal: true, rules: emptyFields,
		Problem: "an empty required field, on which OpenClaw's listing fails",
		Remedy:  "fills in a placeholder; a card with no status becomes blocked"},
	{Code: "board.invalid_json", Database: boardDB, Fatal: true, rules: invalidJSON,
		Problem: "invalid JSON, on which OpenClaw's listing fails",
		Remedy: "clears the value; " +
			"a card that loses its automation gets authority over no folder until you reset that"},
	{Code: "board.incomplete_execution", Database: boardDB, Fatal: true, rules: incompleteExecutions,
		Problem: "an execution that lacks a time, mode or status, on which OpenClaw's listing fails",
		Remedy:  "takes the times from the card, and fills in manual and idle"},
	{Code: "board.orphan_row", Database: boardDB, Fatal: true, rules: orphanRows(false),
		Problem: "no card to belong to, which blocks the move to STRICT tables",
		Remedy:  "removes the rows"},
	{Code: "board.unused_row", Database: boardDB, rules: orphanRows(true),
		Problem: "no card to belong to",
		Remedy:  "removes the rows"},
	{Code: "card.damaged", Database: boardDB, rules: misshapenJSON,
		Problem: "a workspace, authority, claim or other setting of the wrong shape, so that remit cannot use the card",
		Remedy: "drops the misshapen part; if that is its workspace or authority, " +
			"the card gets authority over no folder until you reset that"},
	{Code: "claim.no_owner", Database: boardDB, rules: ownerlessClaims,
		Problem: "a claim that has no owner, so that no agent can release it",
		Remedy:  "clears the claim"},
	{Code: "claim.finished_card", Database: boardDB, rules: finishedClaims,
		Problem: "a claim left after the work ended, which can stall its agent",
		Remedy:  "clears the claim"},
	{Code: "execution.released", Database: boardDB, rules: releasedExecutions,
		Problem: "a run that was released but still counts as running, which keeps its agent busy",
		Remedy:  "ends the execution as blocked, and blocks the card if it is running"},
	{Code: "attachment.no_content", Database: boardDB, Absence: true, rules: emptyAttachments,
		Problem: "an attachment whose content is missing",
		Remedy:  "takes the attachment off its card, and keeps its description"},
	{Code: "attachment.wrong_size", Database: boardDB, rules: wrongSizes,
		Problem: "an attachment whose content is not of the recorded size",
		Remedy:  "records the size of the content, which stays as it is"},
	{Code: "attachment.orphan_blob", Database: boardDB, Absence: true, rules: orphanBlobs,
		Problem: "attachment content that no card lists",
		Remedy:  "removes the content"},
	{Code: "link.missing_card", Database: boardDB, Absence: true, rules: danglingLinks,
		Problem: "a link to a card that does not exist",
		Remedy:  "takes the link off its card and keeps it, so a card no longer waits for a missing parent"},
	{Code: "registry.wrong_type", Database: shared, Fatal: true,
		rules:   func(s schema) []rule { return append(wrongTypes(s), fractions(s)...) },
		Problem: "a fractional time or a value of the wrong type, which blocks the move to STRICT tables",
		Remedy:  "converts each value and drops fractions"},
	{
		Code:     "registry.not_text",
		Database: shared,
		Fatal:    true,
		rules:    notText,
		Problem:  notTextProblem,
		Remedy:   notTextRemedy,
	},
	{Code: "flow.unknown_value", Database: shared, Fatal: true, rules: unknownValues(flowRuns),
		Problem: "a value that OpenClaw does not know, so that it loads no flow",
		Remedy:  "corrects the spelling, or else sets a value that starts nothing; an unknown status becomes blocked"},
	{Code: "task.unknown_value", Database: shared, Fatal: true, rules: unknownValues(tasks),
		Problem: "a value that OpenClaw does not know, so that it loads no task",
		Remedy:  "corrects the spelling, or else sets a value that starts nothing; an unknown status becomes lost"},
}

// Codes lists the codes that [Apply] takes.
func Codes() []string {
	var codes []string
	for _, kind := range Kinds {
		codes = append(codes, kind.Code)
	}
	return append(codes, exposedCode)
}

// CheckCodes refuses a code that has no repair.
func CheckCodes(codes []string) error {
	known := Codes()
	list := "The codes are:\n  " + strings.Join(known, "\n  ")
	if len(codes) == 0 {
		return fmt.Errorf("name a repair. %s", list)
	}
	for _, code := range codes {
		if !slices.Contains(known, code) {
			return fmt.Errorf("there is no repair %q. %s", code, list)
		}
	}
	return nil
}
