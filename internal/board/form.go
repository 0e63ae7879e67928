package board

// What a form needs beyond OpenClaw's own operations.

// LookupParams are those of [Tx.Lookup].
type LookupParams struct {
	ID             string `json:"id" names:"card" help:"the card's id"`
	IdempotencyKey string `json:"idempotencyKey" help:"in place of an id, the key with which the card was created"`
}

// Lookup reads one card, on whichever board it is now. For a key that has made no card it gives nil.
func (tx *Tx) Lookup(in LookupParams) (*Card, error) {
	if in.ID != "" {
		return tx.Card(in.ID)
	}
	if in.IdempotencyKey == "" {
		return nil, missing("id")
	}
	found, err := tx.Cards(Filter{Where: automationField("idempotencyKey") + " = ?", Args: []any{in.IdempotencyKey}})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// SaveParams are those of [Tx.Save].
type SaveParams struct {
	Target
	Patch CardFields `json:"patch" help:"the fields to change"`
}

// Save is [Tx.Update] for a form: a workspace is stored as given, and a schedule that is dropped holds nothing back.
func (tx *Tx) Save(in SaveParams) (*Card, error) {
	card, err := tx.Changeable(in.Target)
	if err != nil {
		return nil, err
	}
	patch, from := in.Patch, *card
	card.redactIn(&patch)
	if patch.ScheduledAt.Cleared {
		from.Status = "todo"
	}
	return tx.Change(card, ChangeOptions{patch: &patch}, func(next *Card) error {
		if given, automation := patch.Workspace.Value, &next.Metadata.Automation; given != nil {
			kept := valueOf(automation.Workspace)
			kept.Branch = ""
			if given.Path == "" {
				kept = Workspace{}
			}
			automation.Workspace = &kept
		}
		if err := tx.applyPatch(next, patch); err != nil {
			return err
		}
		if patch.Status == nil {
			return tx.endWait(card, next)
		}
		return tx.checkPrerequisites(&from, next)
	})
}

// endWait moves a scheduled card that loses its time to where that time would have taken it. Nothing else ever moves
// a scheduled card that has none.
func (tx *Tx) endWait(card, next *Card) (err error) {
	if next.Status == "scheduled" && card.Metadata.Automation.ScheduledAt != 0 &&
		next.Metadata.Automation.ScheduledAt == 0 {
		next.Status, err = tx.dueStatus(next)
	}
	return err
}
