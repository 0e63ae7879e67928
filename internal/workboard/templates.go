package workboard

var templateFields = map[string]struct{ priority, labels, notes string }{
	"bugfix": {"high", "bug", "What goes wrong:\nHow to reproduce it:\nWhat should happen:\nThe test that fails until it is fixed:"},
	"docs":   {"normal", "docs", "Who will read it:\nWhat they need to do:\nPages to change:\nHow the examples were checked:"},
	"release": {
		"urgent", "release", "Version and contents:\nChecks that must pass first:\nSteps to publish:\nHow to roll back:",
	},
	"pr_review": {"normal", "review", "Pull request:\nWhat it is meant to do:\nWhere it could break:\nVerdict and reasons:"},
	"plugin": {
		"normal", "plugin", "Plugin and purpose:\nHooks and tools that it adds:\nSettings and access that it needs:\nHow it was tried:",
	},
}

// FillFromTemplate adds the notes, labels and priority of the input's templateId where the input has
// none. [Tx.Create] only records the id, as OpenClaw's store does.
func FillFromTemplate(in Input) error {
	var c checker
	if template, chosen := templateFields[c.choice(in, "templateId", Templates, "")]; chosen {
		for key, value := range map[string]string{"priority": template.priority, "labels": template.labels, "notes": template.notes} {
			if !in.Has(key) {
				in[key] = value
			}
		}
	}
	return c.err
}
