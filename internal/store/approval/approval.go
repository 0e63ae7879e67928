// Package approval keeps a person's consent to a card as it was, in <state>/remit/approvals.
package approval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

// The states of an approval.
const (
	None    = "none"
	Valid   = "valid"
	Expired = "expired"
	Changed = "changed"
)

// clockSkew is how far the approver's clock may be ahead of the one that judges.
const clockSkew = 5 * time.Second

// Approval is who agreed to a card, why and for how long.
type Approval struct {
	CardID     string    `json:"cardId"`
	Title      string    `json:"title"`
	Approver   string    `json:"approver"`
	Reason     string    `json:"reason"`
	ApprovedAt time.Time `json:"approvedAt"`
	ExpiresAt  time.Time `json:"expiresAt"`
	// Digest covers all that was approved.
	Digest string `json:"digest"`
}

// Status is an approval as it stands.
type Status struct {
	Approval
	State string `json:"state"`
	// Changed names the parts of the card that are not as they were approved.
	Changed []string `json:"changed"`
}

// Confinement is what a card's worker can get at. The zero value says that nobody can tell, and equals no approved one.
type Confinement struct {
	// Parts are texts that change whenever it does, under names for people. Only their digests are stored.
	Parts map[string]string
	// SettledAt is the config's last edit if the config alone decides it, with no symlink or session. Else it is zero.
	SettledAt time.Time
	// Grants is nil where they are not to be compared.
	Grants *Bounds
}

// Digest stands for a text, whatever its white space. The plugin makes the same of a worker's reports.
func Digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(strings.Fields(text), " "))))[:32]
}

func exactDigest(value any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", value)))[:32]
}

// Prepare describes a card as it is now, and gives what its worker would be told.
// The caller fills in who approves it, why and for how long.
func Prepare(
	ctx context.Context, state statedir.State, id string, confinement Confinement,
) (file File, prompt string, err error) {
	if !confinement.known() {
		return File{}, "", fmt.Errorf("remit cannot tell what card %s may reach", id)
	}
	err = board.Store{State: state}.Read(ctx, func(tx *board.Tx) error {
		card, err := tx.Card(id)
		if err != nil {
			return err
		}
		if card.Metadata.ArchivedAt != 0 {
			return fmt.Errorf("card %s is archived, and no worker will start for it", id)
		}
		given, givenErr := tx.Instructions(card)
		file = describe(card, given, confinement)
		prompt, err = tx.WorkerContext(card)
		return errors.Join(givenErr, err)
	})
	return file, prompt, err
}

func (c Confinement) known() bool {
	return len(c.Parts) > 0 && !slices.Contains(slices.Collect(maps.Values(c.Parts)), "")
}

func digests(parts map[string]string) map[string]string {
	digests := map[string]string{}
	for name, value := range parts {
		digests[name] = exactDigest(value)
	}
	return digests
}

func describe(card *board.Card, given board.Instructions, confinement Confinement) File {
	file := File{
		Header: store.Header{Version: format.Version}, Approval: Approval{CardID: card.ID, Title: card.Title},
		Settings: digests(given.Settings), Reach: digests(confinement.Parts), Entries: map[string]string{},
		Grants: confinement.Grants.digested(),
	}
	for _, entry := range given.Entries {
		file.Entries[exactDigest(entry)] = entry.Part
	}
	file.Digest = "sha256:" + exactDigest([]map[string]string{file.Settings, file.Entries, file.Reach})
	return file
}

// Differences names the parts in which a later description of the card differs.
func (f File) Differences(later File) []string {
	names := append(differing(f.Settings, later.Settings), differing(f.Reach, later.Reach)...)
	names = append(names, f.Grants.changesTo(later.Grants)...)
	for _, digest := range slices.Concat(differing(f.Entries, later.Entries), differing(later.Entries, f.Entries)) {
		names = append(names, cmp.Or(f.Entries[digest], later.Entries[digest]))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// differing lists the keys of now that had another value before, or none.
func differing(before, now map[string]string) (keys []string) {
	for key, value := range now {
		if before[key] != value {
			keys = append(keys, key)
		}
	}
	return keys
}

// Status never fails: what cannot be compared counts as changed.
func (f File) Status(ctx context.Context, state statedir.State, confinement Confinement) Status {
	if errors.Is(f.problem, store.ErrNewer) {
		return Status{f.Approval, Changed, []string{"the approval itself, which is from a newer remit"}}
	}
	if f.problem != nil {
		return Status{f.Approval, Changed, []string{"the approval itself, which cannot be read"}}
	}
	status, now := Status{f.Approval, Valid, []string{}}, time.Now()
	err := board.Store{State: state}.Read(ctx, func(tx *board.Tx) error {
		card, err := tx.Card(f.CardID)
		if err != nil {
			return err
		}
		given, err := tx.Instructions(card)
		status.Changed = append(f.changes(state, given), f.confinementChanges(confinement)...)
		return err
	})
	if f.ApprovedAt.After(now.Add(clockSkew)) {
		status.Changed = append(status.Changed, "the clock, which is now before the approval")
	}
	slices.Sort(status.Changed)
	switch {
	case err != nil:
		status.State, status.Changed = Changed, []string{"the card, which is gone or cannot be read"}
	case len(status.Changed) > 0:
		status.State = Changed
	case !now.Before(f.ExpiresAt):
		status.State = Expired
	}
	return status
}

// confinementChanges takes a file of version 1, which has no record of the reach, at its word only while nothing
// that decides the reach has been touched since it was written.
func (f File) confinementChanges(confinement Confinement) []string {
	switch {
	case !confinement.known():
		return []string{"what it may reach, which cannot be told"}
	case f.Version > 1:
		changed := differing(f.Reach, digests(confinement.Parts))
		if confinement.Grants != nil {
			changed = append(changed, f.Grants.changesTo(confinement.Grants.digested())...)
		}
		return changed
	case confinement.SettledAt.IsZero() || confinement.SettledAt.After(f.written):
		return []string{"perhaps what it may reach, which an older remit did not record"}
	}
	return nil
}

func (f File) changes(state statedir.State, given board.Instructions) []string {
	changed, present := map[string]bool{}, map[string]bool{}
	for name, value := range given.Settings {
		changed[name] = f.Settings[name] != exactDigest(value)
	}
	own := reportsOf(state, f.CardID)
	for _, entry := range given.Entries {
		digest, vouched := exactDigest(entry), own
		present[digest] = true
		if f.Entries[digest] != "" {
			continue
		}
		// Another approved card adds its title and its worker's result.
		if other, found := Read(state, entry.ID); found && other.problem == nil {
			vouched = append(reportsOf(state, entry.ID), Digest(other.Title))
		}
		unvouched := func(text string) bool { return !slices.Contains(vouched, Digest(text)) }
		changed[entry.Part] = changed[entry.Part] || slices.ContainsFunc(entry.Texts, unvouched)
	}
	for digest, part := range f.Entries {
		changed[part] = changed[part] || !present[digest] && given.Whole[part]
	}
	maps.DeleteFunc(changed, func(_ string, is bool) bool { return !is })
	return append([]string{}, slices.Sorted(maps.Keys(changed))...)
}
