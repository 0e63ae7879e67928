package input

// Config describes the installation.
type Config struct {
	// Why OpenClaw would refuse its config, with a line for each fault; empty when it loads.
	Problem string `json:"problem"`
	// Why the operator's own rules cannot be used; empty when they can, or there are none.
	RulesProblem string `json:"rulesProblem"`
	// The OpenClaw release whose rules apply.
	Release string `json:"release"`
	// The release or schema version that the state has, when remit does not know it.
	UnknownRelease string `json:"unknownRelease"`
	// The releases with other rules that the state fits as well, when it names none.
	OtherReleases []string `json:"otherReleases"`
	// True when the release's Workboard neither stores nor enforces a card's authority.
	NoWorkspaceAuthority bool `json:"noWorkspaceAuthority"`
	// What the facts took from remit's own surroundings: variables, and the working directory.
	Ambient []string `json:"ambient"`
}
