package workboard

// Before it had a database of its own, the board lay in these namespaces of OpenClaw's key-value table.
const (
	LegacyTable = "plugin_state_entries"

	LegacyCards         = "workboard.cards"
	LegacyBoards        = "workboard.boards"
	LegacySubscriptions = "workboard.notify"
	LegacyAttachments   = "workboard.attachments"

	// IsLegacy is the SQL condition for the board's rows of [LegacyTable].
	IsLegacy = "plugin_id = 'workboard' AND namespace IN ('" +
		LegacyCards + "', '" + LegacyBoards + "', '" + LegacySubscriptions + "', '" + LegacyAttachments + "')"
)
