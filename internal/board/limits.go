package board

import (
	"fmt"
	"slices"

	"github.com/remit/remit/internal/param"
)

const (
	maxEvents        = 50
	maxLabels        = 12
	maxLinks         = 50
	maxMetadataBytes = 24576
)

func newest[T any](items []T, limit int) []T { return items[max(len(items)-limit, 0):] }

// Overflow is something for which a write found no room on a card.
type Overflow struct {
	What string
	// KeptFor is the card's id if [Tx.Kept] now gives it, and empty if it was never stored.
	KeptFor string
}

// fit brings the metadata within OpenClaw's limits, and gives what that pushes off the card.
func (m *Metadata) fit(keepProof string) (pushedOff []contribution, err error) {
	whole := m.contributions()
	if err := m.trim(keepProof); err != nil {
		return nil, err
	}
	left := m.contributions()
	if len(left) == len(whole) {
		return nil, nil
	}
	return slices.DeleteFunc(whole, func(c contribution) bool { return slices.Contains(left, c) }), nil
}

// trim keeps the newest entries of each list, then drops the least needed until the whole is small enough.
func (m *Metadata) trim(keepProof string) error {
	excess := len(m.Links) - maxLinks
	m.Links = slices.DeleteFunc(m.Links, func(link Link) bool {
		if excess <= 0 || link.isDependency() {
			return false
		}
		excess--
		return true
	})
	m.Attempts = newest(m.Attempts, 30)
	m.Comments = newest(m.Comments, 50)
	m.Proof = newest(m.Proof, 40)
	m.Artifacts = newest(m.Artifacts, 40)
	m.Attachments, m.WorkerLogs = newest(m.Attachments, 20), newest(m.WorkerLogs, 40)
	m.Diagnostics, m.Notifications = newest(m.Diagnostics, 12), newest(m.Notifications, 20)
	for {
		encoded, err := Marshal(m, revealTokens)
		if err != nil || len(encoded) <= maxMetadataBytes {
			return err
		}
		dropped := dropOldest(&m.Attempts, nil) || dropOldest(&m.Diagnostics, nil) || dropOldest(&m.Notifications, nil) ||
			dropOldest(&m.Proof, func(p Proof) bool { return p.ID == keepProof }) || dropOldest(&m.Artifacts, nil) ||
			dropOldest(&m.Attachments, nil) || dropOldest(&m.WorkerLogs, nil) ||
			dropOldest(&m.Links, Link.isDependency) || dropOldest(&m.Comments, nil)
		if !dropped && keepProof != "" {
			return refuse("the card has no room left for proof %s", keepProof)
		}
		if !dropped {
			return nil
		}
	}
}

func dropOldest[T any](list *[]T, spared func(T) bool) bool {
	at := slices.IndexFunc(*list, func(item T) bool { return spared == nil || !spared(item) })
	if at >= 0 {
		*list = slices.Delete(*list, at, at+1)
	}
	return at >= 0
}

// addLink refuses a link for which only a dependency could make room.
func (m *Metadata) addLink(link Link) error {
	if len(m.Links) >= maxLinks && !slices.ContainsFunc(m.Links, func(l Link) bool { return !l.isDependency() }) {
		return refuse("the card has %d dependencies, and no room for another link", maxLinks)
	}
	m.Links = append(m.Links, link)
	return nil
}

// labels keeps the first ones, as OpenClaw does.
func (tx *Tx) labels(c *checker, list param.List) (labels []string) {
	for _, label := range c.items("labels", list) {
		switch {
		case label == "" || slices.Contains(labels, label):
		case len(labels) == maxLabels:
			what := fmt.Sprintf("the labels from %q on", shorten(label, 40))
			tx.overflows = append(tx.overflows, Overflow{What: what})
			return labels
		default:
			labels = append(labels, c.text("a label", label, 40))
		}
	}
	return labels
}
