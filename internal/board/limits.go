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

// fit keeps the newest entries of each list, then drops the least needed until the whole is small enough.
func (m *Metadata) fit(keepProof string) error {
	m.Attempts, m.Comments, m.Proof, m.Artifacts = newest(m.Attempts, 30), newest(m.Comments, 50), newest(m.Proof, 40), newest(m.Artifacts, 40)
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

// addLink makes room by dropping the oldest link that is no dependency.
func (m *Metadata) addLink(link Link) error {
	if len(m.Links) >= maxLinks && !dropOldest(&m.Links, Link.isDependency) {
		return refuse("the card has %d dependencies, and no room for another link", maxLinks)
	}
	m.Links = append(m.Links, link)
	return nil
}

// contribution is something that a person or a worker has put on a card.
type contribution struct{ kind, id, text string }

func (m *Metadata) written() (all []contribution) {
	for _, c := range m.Comments {
		all = append(all, contribution{"comment", c.ID, c.Body})
	}
	for _, a := range m.Attachments {
		all = append(all, contribution{"attachment", a.ID, a.FileName})
	}
	for _, p := range m.Proof {
		all = append(all, contribution{"proof", p.ID, p.Label})
	}
	for _, a := range m.Artifacts {
		all = append(all, contribution{"artifact", a.ID, a.Label})
	}
	return all
}

func (tx *Tx) noteDropped(whole, kept []contribution) {
	if len(whole) == len(kept) {
		return
	}
	for _, e := range whole {
		if !slices.Contains(kept, e) {
			tx.dropped = append(tx.dropped, fmt.Sprintf("the %s %q", e.kind, shorten(e.text, 60)))
		}
	}
}

// labels keeps the first ones, as OpenClaw does.
func (tx *Tx) labels(c *checker, list param.List) (labels []string) {
	for _, label := range c.items("labels", list) {
		switch {
		case label == "" || slices.Contains(labels, label):
		case len(labels) == maxLabels:
			tx.dropped = append(tx.dropped, fmt.Sprintf("the labels from %q on", shorten(label, 40)))
			return labels
		default:
			labels = append(labels, c.text("a label", label, 40))
		}
	}
	return labels
}
