package workboard

import (
	"maps"
	"slices"
	"strings"
)

// Update changes the fields that the input's patch names, or else that the input itself does.
func (tx *Tx) Update(in Input) (*Card, error) {
	card, err := tx.Changeable(in)
	if err != nil {
		return nil, err
	}
	if patch := in.Object("patch"); patch != nil {
		in = patch
	}
	in, remains := withoutOutdatedStatus(card, card.withoutToken(in))
	if !remains {
		return card, nil
	}
	return tx.Change(card, How{Holds: in.Has("status"), Patch: in}, func(next *Card) error { return tx.applyPatch(next, in) })
}

// applyPatch applies an update's fields to a card that is being changed. Naming a workspace stamps the
// actor's authority on the card.
func (tx *Tx) applyPatch(card *Card, in Input) error {
	var c checker
	card.Status, card.Priority = c.choice(in, "status", Statuses, card.Status), c.choice(in, "priority", Priorities, card.Priority)
	if position := in.Whole("position", -1); position >= 0 {
		card.Position = float64(position)
	}
	if in.Has("title") {
		card.Title = c.required(in, "title", 180)
	}
	if in.Has("labels") {
		card.Labels = c.labels(in)
	}
	if card.Execution != nil && in.Has("sessionKey") {
		card.Execution.SessionKey, card.Execution.UpdatedAt = in.Text("sessionKey"), tx.Now
	}
	c.details(card, in)
	c.metadata(&card.Metadata, in.Object("metadata"), tx.Now)
	automation := &card.Metadata.Automation
	c.automation(automation, in)
	if in.Has("templateId") {
		card.Metadata.TemplateID = in.oneOf("templateId", Templates, "")
	}
	if c.err == nil && (in.Has("workspace") || in.Object("metadata").Object("automation").Has("workspace")) {
		// The whole resulting workspace is checked: a patch with only a branch keeps the old path.
		automation.WorkspaceAccess, c.err = tx.stamp(automation.Workspace)
	}
	return c.err
}

// details applies the fields that a blank or null value clears.
func (c *checker) details(card *Card, in Input) {
	for key, field := range map[string]*string{
		"notes": &card.Notes, "agentId": &card.AgentID, "sessionKey": &card.SessionKey,
		"runId": &card.RunID, "taskId": &card.TaskID, "sourceUrl": &card.SourceURL,
	} {
		if in.Has(key) {
			*field = c.text(in, key, 4000)
		}
	}
	for key, field := range map[string]*int64{"startedAt": &card.StartedAt, "completedAt": &card.CompletedAt} {
		if in.Has(key) {
			*field = in.Whole(key, 0)
		}
	}
	if in.Has("execution") {
		card.Execution = c.execution(in.Object("execution"), card.UpdatedAt)
	}
}

// withoutOutdatedStatus drops a status that was observed before the card's last change of status.
// It reports whether anything is left to do.
func withoutOutdatedStatus(card *Card, in Input) (rest Input, remains bool) {
	const observed = "lifecycleStatusSourceUpdatedAt"
	metadata := in.Object("metadata")
	if !in.Has("status") || !metadata.Has(observed) || !card.Outdates(metadata.Whole(observed, 0)) {
		return in, true
	}
	in, metadata = maps.Clone(in), maps.Clone(metadata)
	delete(in, "status")
	delete(metadata, observed)
	in["metadata"] = metadata
	return in, len(in) > 1 || len(metadata) > 0
}

// Outdates reports whether the card's status was set after a session was observed at that time.
func (c *Card) Outdates(observedAt int64) bool {
	if c.Metadata.LifecycleAt != 0 {
		return observedAt < c.Metadata.LifecycleAt
	}
	for _, event := range slices.Backward(c.Events) {
		changed := event.Kind == "created" && c.Status != "todo" || event.Kind == "moved" && event.FromStatus != event.ToStatus
		if changed && event.ToStatus == c.Status {
			return observedAt < event.At
		}
	}
	return false
}

// Move gives a card a status, and a position if the input has one.
func (tx *Tx) Move(in Input) (*Card, error) {
	card, err := tx.Changeable(in)
	if err != nil {
		return nil, err
	}
	return tx.Change(card, How{Holds: in.Has("status")}, func(next *Card) error {
		return tx.applyPatch(next, Input{"status": in["status"], "position": in["position"]})
	})
}

// Archive archives a card, unless the input's archived is false.
func (tx *Tx) Archive(in Input) (*Card, error) {
	card, err := tx.Changeable(in)
	if err != nil {
		return nil, err
	}
	return tx.Change(card, How{}, func(next *Card) error {
		if next.Metadata.ArchivedAt = tx.Now; in["archived"] == false {
			next.Metadata.ArchivedAt = 0
		}
		return nil
	})
}

// Bulk applies one patch to several cards, or archives them. Unlike OpenClaw's, it does all or nothing.
func (tx *Tx) Bulk(in Input) ([]*Card, error) {
	ids, _ := in["ids"].([]any)
	patch := in.Object("patch")
	if patch == nil {
		patch = in
	}
	var cards []*Card
	for _, item := range ids {
		id, _ := item.(string)
		if strings.TrimSpace(id) == "" {
			continue
		}
		change, one := tx.Update, Input{"id": id, "patch": patch}
		if in.Has("archived") {
			change, one["archived"] = tx.Archive, in["archived"]
		}
		card, err := change(one)
		if err != nil {
			return nil, err
		}
		cards = append(cards, card)
	}
	if len(cards) == 0 {
		return nil, refuse("ids must name at least one card")
	}
	return cards, nil
}
