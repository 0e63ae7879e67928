package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

// Dir holds the approvals, relative to the state directory.
const Dir = statedir.RemitDir + "/approvals"

var format = store.Format{Version: 2}

// File is an approval as it is stored. It has a digest for each part, and no text of the card but its title.
type File struct {
	store.Header
	Approval
	Settings map[string]string `json:"settings"`
	Entries  map[string]string `json:"entries"` // the part of each, by its digest
	Reach    map[string]string `json:"reach"`   // since version 2
	Grants   Bounds            `json:"grants,omitzero"`

	path    string
	written time.Time
	problem error // why it cannot be read
}

func pathOf(state statedir.State, cardID string) string {
	return state.Path(Dir, exactDigest(cardID)+".json")
}

// Save replaces any earlier approval of the card.
func (f File) Save(state statedir.State) error {
	path := pathOf(state, f.CardID)
	if err := store.Replace(path+reportsSuffix, nil); err != nil {
		return err
	}
	return format.Write(path, &f)
}

// Any reports whether a card may have an approval, which spares a board a look for each of its cards.
func Any(state statedir.State) bool {
	_, err := os.Stat(state.Path(Dir))
	return !errors.Is(err, fs.ErrNotExist)
}

// Read gives a card's approval. One that is damaged is found, and is never valid.
func Read(state statedir.State, cardID string) (file File, found bool) {
	file, found = read(state, pathOf(state, cardID))
	file.CardID = cardID
	return file, found
}

// read leaves the card's id empty unless the file names the card that it is stored for.
func read(state statedir.State, path string) (file File, found bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return File{path: path, problem: err}, !errors.Is(err, fs.ErrNotExist)
	}
	err = format.Read(path, &file)
	if pathOf(state, file.CardID) != path {
		file = File{}
	}
	if err == nil && file.ApprovedAt.IsZero() {
		err = store.ErrDamaged
	}
	file.path, file.written, file.problem = path, info.ModTime(), err
	return file, true
}

// List gives every approval, newest first. A damaged one whose card is gone has its file's name for an id.
func List(ctx context.Context, state statedir.State) (all []File, err error) {
	entries, err := os.ReadDir(state.Path(Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var cards map[string]string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		file, found := read(state, state.Path(Dir, entry.Name()))
		if file.CardID == "" {
			if cards == nil {
				cards = cardsByPath(ctx, state)
			}
			file.CardID = cmp.Or(cards[file.path], entry.Name())
		}
		if found {
			all = append(all, file)
		}
	}
	slices.SortStableFunc(all, func(a, b File) int { return b.ApprovedAt.Compare(a.ApprovedAt) })
	return all, err
}

// cardsByPath gives the id of the card for which each file would be. A board that cannot be read has none.
func cardsByPath(ctx context.Context, state statedir.State) map[string]string {
	cards := map[string]string{}
	_ = board.Store{State: state}.Read(ctx, func(tx *board.Tx) error {
		ids, err := tx.IDs()
		for _, id := range ids {
			cards[pathOf(state, id)] = id
		}
		return err
	})
	return cards
}

// Revoke removes the approval, sound or damaged, of the card with that id or with a prefix that only it has.
func Revoke(ctx context.Context, state statedir.State, prefix string) (Approval, error) {
	file, found := Read(state, prefix)
	if !found {
		all, err := List(ctx, state)
		all = slices.DeleteFunc(all, func(f File) bool { return prefix == "" || !strings.HasPrefix(f.CardID, prefix) })
		if len(all) != 1 {
			unclear := fmt.Errorf("%d approved cards start with %q; %s lists them",
				len(all), prefix, state.Shell().Remit("approvals"))
			return Approval{}, cmp.Or(err, unclear)
		}
		file = all[0]
	}
	return file.Approval, errors.Join(os.RemoveAll(file.path), os.RemoveAll(file.path+reportsSuffix))
}
