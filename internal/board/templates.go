package board

// Template gives a new card its first notes, label and priority. [Tx.Create] only records its id,
// as OpenClaw's store does.
type Template struct {
	ID       string `json:"templateId"`
	Priority string `json:"priority"`
	Label    string `json:"labels"`
	Notes    string `json:"notes"`
}

// TemplateFields describes each of [Templates].
var TemplateFields = []Template{
	{
		"bugfix", "high", "bug",
		"What goes wrong:\nHow to reproduce it:\nWhat should happen:\nThe test that fails until it is fixed:",
	},
	{
		"docs", "normal", "docs",
		"Who will read it:\nWhat they need to do:\nPages to change:\nHow the examples were checked:",
	},
	{
		"release", "urgent", "release",
		"Version and contents:\nChecks that must pass first:\nSteps to publish:\nHow to roll back:",
	},
	{
		"pr_review", "normal", "review",
		"Pull request:\nWhat it is meant to do:\nWhere it could break:\nVerdict and reasons:",
	},
	{
		"plugin", "normal", "plugin",
		"Plugin and purpose:\nHooks and tools that it adds:\nSettings and access that it needs:\nHow it was tried:",
	},
}
