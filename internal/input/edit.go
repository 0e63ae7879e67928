package input

// Edit holds the facts on which a change to a card is judged, outside a dispatch.
type Edit struct {
	Caller Caller `json:"caller"`
	// Why the config does not load; empty when it does.
	ConfigProblem string `json:"configProblem"`
	// True when any operator may widen a card's authority, as through a Gateway. Otherwise only an admin may.
	OperatorsWiden bool            `json:"operatorsWiden"`
	Stored         StoredAuthority `json:"stored"`
	// The folders that the card's new workspace names.
	Folders []EditFolder `json:"folders"`
}

// EditFolder is a path as it was given, and where it leads.
type EditFolder struct {
	Source string `json:"source"`
	Path   string `json:"path"`
}

// Limit holds an authority, and another to which it is to be cut down.
type Limit struct {
	Stored StoredAuthority `json:"stored"`
	Limit  StoredAuthority `json:"limit"`
}
