// Package approval keeps a person's consent to a card as it was, in <state>/remit/approvals.
package approval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/host/fileowner"
	"github.com/remit/remit/internal/openclaw"
)

// The states of an approval.
const (
	None    = "none"
	Valid   = "valid"
	Expired = "expired"
	Changed = "changed"
)

// Dir holds the approvals, relative to the state directory.
const Dir = openclaw.RemitDir + "/approvals"

const (
	formatVersion = 1
	maxFileBytes  = 4 << 20
)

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

// File is an approval as it is stored. It has a digest for each part, and no text of the card but its title.
type File struct {
	Version int `json:"version"`
	Approval
	Settings map[string]string `json:"settings"`
	Entries  map[string]string `json:"entries"` // the part of each, by its digest
}

// Digest stands for a text, whatever its white space. The plugin makes the same of a worker's reports.
func Digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(strings.Fields(text), " "))))[:32]
}

func exactDigest(value any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", value)))[:32]
}

// Prepare describes the card with that id or prefix as it is now, and gives what its worker would be told.
// The caller fills in who approves it, why and for how long.
func Prepare(ctx context.Context, state openclaw.State, config *openclaw.Config, prefix string) (file File, briefing string, err error) {
	err = board.Store{State: state}.Read(ctx, func(tx *board.Tx) error {
		id, err := tx.Resolve(prefix)
		if err != nil {
			return err
		}
		card, err := tx.Card(id)
		if err != nil {
			return err
		}
		if card.Metadata.ArchivedAt != 0 {
			return fmt.Errorf("card %s is archived, and no worker will start for it", id)
		}
		told, toldErr := toldUnder(config, tx, card)
		file = describe(card, told)
		briefing, err = tx.WorkerContext(card)
		return errors.Join(toldErr, err)
	})
	return file, briefing, err
}

// toldUnder adds who the config says would do the work, where, and how confined. One that does not load is nil.
func toldUnder(config *openclaw.Config, tx *board.Tx, card *board.Card) (board.Told, error) {
	const part = "the agent's workspace or sandbox"
	told, err := tx.Told(card)
	if told.Settings[part] = ""; config != nil {
		agent := config.Agent(cmp.Or(card.AgentID, config.UnassignedAgent))
		// As it is written, because the approver may have another home than the Gateway.
		folder, _ := config.Value(openclaw.Key{"agents", "defaults", "workspace"}).(string)
		if own, isSet := config.Value(append(slices.Clip(agent.Key), "workspace")).(string); isSet {
			folder = own
		}
		told.Settings[part] = fmt.Sprintf("%q %q %t", []string{agent.ID, folder, agent.Sandbox.Mode, agent.Sandbox.WorkspaceAccess}, agent.Sandbox.Docker.Binds, config.WorkspaceOnly(agent))
	}
	return told, err
}

func describe(card *board.Card, told board.Told) File {
	file := File{Version: formatVersion, Approval: Approval{CardID: card.ID, Title: card.Title}, Settings: map[string]string{}, Entries: map[string]string{}}
	for name, value := range told.Settings {
		file.Settings[name] = exactDigest(value)
	}
	for _, entry := range told.Entries {
		file.Entries[exactDigest(entry)] = entry.Part
	}
	file.Digest = "sha256:" + exactDigest([]map[string]string{file.Settings, file.Entries})
	return file
}

func pathOf(state openclaw.State, cardID string) string {
	return state.Path(Dir, exactDigest(cardID)+".json")
}

// Save replaces any earlier approval of the card.
func (f File) Save(state openclaw.State) error {
	text, err := json.Marshal(f, openclaw.LenientJSON, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	like, err := fileowner.MkdirAll(state.Path(Dir))
	if err != nil {
		return err
	}
	path := pathOf(state, f.CardID)
	return errors.Join(fileowner.WriteFile(path+reportsSuffix, nil, 0o600, like), fileowner.WriteFile(path, append(text, '\n'), 0o600, like))
}

// Revoke fails with [fs.ErrNotExist] for a card that has no approval.
func Revoke(state openclaw.State, cardID string) error {
	path := pathOf(state, cardID)
	return errors.Join(os.Remove(path), os.RemoveAll(path+reportsSuffix))
}

func read(path string) (file File, err error) {
	text, err := openclaw.ReadText(path, maxFileBytes)
	if err == nil {
		err = json.Unmarshal([]byte(text), &file, openclaw.LenientJSON)
	}
	if err == nil && file.Version != formatVersion {
		err = fmt.Errorf("it has version %d, and this remit reads version %d", file.Version, formatVersion)
	}
	return file, err
}

// Any reports whether a card may have an approval, which spares a board a look for each of its cards.
func Any(state openclaw.State) bool {
	_, err := os.Stat(state.Path(Dir))
	return !errors.Is(err, fs.ErrNotExist)
}

// Of never fails: what cannot be compared counts as changed.
func Of(ctx context.Context, state openclaw.State, config *openclaw.Config, cardID string) Status {
	file, err := read(pathOf(state, cardID))
	if errors.Is(err, fs.ErrNotExist) {
		return Status{State: None}
	}
	if file.CardID = cardID; err != nil {
		return Status{file.Approval, Changed, []string{"the approval itself, which cannot be read"}}
	}
	status := Status{file.Approval, Valid, []string{}}
	err = board.Store{State: state}.Read(ctx, func(tx *board.Tx) error {
		card, err := tx.Card(cardID)
		if err != nil {
			return err
		}
		told, err := toldUnder(config, tx, card)
		status.Changed = file.changes(state, told)
		return err
	})
	switch {
	case err != nil:
		status.State, status.Changed = Changed, []string{"the card, which is gone or cannot be read"}
	case len(status.Changed) > 0:
		status.State = Changed
	case !time.Now().Before(file.ExpiresAt):
		status.State = Expired
	}
	return status
}

func (f File) changes(state openclaw.State, told board.Told) []string {
	changed, present := map[string]bool{}, map[string]bool{}
	for name, value := range told.Settings {
		changed[name] = f.Settings[name] != exactDigest(value)
	}
	own := reportsOf(state, f.CardID)
	for _, entry := range told.Entries {
		digest, vouched := exactDigest(entry), own
		if present[digest] = true; f.Entries[digest] != "" {
			continue
		}
		// Another approved card adds its title and its worker's result.
		if other, err := read(pathOf(state, entry.ID)); err == nil {
			vouched = append(reportsOf(state, entry.ID), Digest(other.Title))
		}
		changed[entry.Part] = changed[entry.Part] || slices.ContainsFunc(entry.Texts, func(text string) bool { return !slices.Contains(vouched, Digest(text)) })
	}
	for digest, part := range f.Entries {
		changed[part] = changed[part] || !present[digest] && told.Whole[part]
	}
	maps.DeleteFunc(changed, func(_ string, is bool) bool { return !is })
	return append([]string{}, slices.Sorted(maps.Keys(changed))...)
}

// List gives every approval, newest first.
func List(ctx context.Context, state openclaw.State, config *openclaw.Config) (all []Status, err error) {
	entries, err := os.ReadDir(state.Path(Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		path := state.Path(Dir, entry.Name())
		if file, failed := read(path); failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", path, failed))
		} else if status := Of(ctx, state, config, file.CardID); status.State != None {
			all = append(all, status)
		}
	}
	slices.SortStableFunc(all, func(a, b Status) int { return b.ApprovedAt.Compare(a.ApprovedAt) })
	return all, err
}
