package ledger

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
	"github.com/remit/remit/internal/host/checkout"
)

// tree is a folder with the references of its repositories. Their tips are stored as listings of their own, one for
// each repository, so that a kill loses no commit.
type tree struct {
	*folder.Folder
	store   *checkpoint.Store
	tipsKey string
	lease   *checkpoint.Lease
	above   string                    // the checkout that it lies in, if there is one
	refs    map[string]*checkout.Refs // nil until the first look
}

// noRepository names the listing which says that the others have been stored.
const noRepository = ""

func (l *Ledger) newTree(area checkout.Area) *tree {
	key := "references\x00" + folder.Key(area)
	return &tree{
		Folder: folder.Open(l.store, l.watcher, area), store: l.store, tipsKey: key, lease: l.store.Lease(key),
		above: checkout.RepositoryAbove(area.Dir),
	}
}

func (t *tree) close() { t.Close() }

func (t *tree) repositories() []string {
	if t.above == "" {
		return t.Repositories()
	}
	return append([]string{t.above}, t.Repositories()...)
}

func (t *tree) look(ctx context.Context) (found differences, err error) {
	intact, err := t.lease.Renew(ctx)
	var stored map[string]map[string]string
	if err == nil && (t.refs == nil || !intact) {
		t.refs = nil
		stored, err = t.storedTips(ctx)
	}
	if err == nil {
		found.deltas, err = t.Look(ctx)
	}
	if err != nil {
		return found, err
	}
	found.listings, found.repositories, found.entries = t.Unsaved(), t.repositories(), t.Size()
	if t.refs == nil {
		t.firstRefs(&found, stored)
	} else {
		t.laterRefs(&found)
	}
	return found, nil
}

func (t *tree) firstRefs(found *differences, stored map[string]map[string]string) {
	t.refs = map[string]*checkout.Refs{}
	_, known := stored[noRepository]
	delete(stored, noRepository)
	if !known {
		found.listings = append(found.listings, t.listing(noRepository, map[string]string{"stored": ""}))
	}
	for _, dir := range slices.Concat(found.repositories, slices.Collect(maps.Keys(stored))) {
		if t.refs[dir] != nil {
			continue
		}
		t.refs[dir] = checkout.ReadRefs(dir, nil)
		if known {
			found.addMoves(dir, t.refs[dir].SinceTips(stored[dir]))
		}
		if tips := t.refs[dir].Tips(); !maps.Equal(tips, stored[dir]) {
			found.listings = append(found.listings, t.listing(dir, tips))
		}
	}
}

func (t *tree) laterRefs(found *differences) {
	read := func(dir string) *checkout.Refs {
		now := checkout.ReadRefs(dir, t.refs[dir])
		if moves := now.Since(t.refs[dir]); len(moves) > 0 {
			found.addMoves(dir, moves)
			found.listings = append(found.listings, t.listing(dir, now.Tips()))
		}
		return now
	}
	refs := make(map[string]*checkout.Refs, len(found.repositories))
	for _, dir := range found.repositories {
		refs[dir] = read(dir)
	}
	for dir := range t.refs {
		if refs[dir] == nil {
			read(dir) // it has gone
		}
	}
	t.refs = refs
}

func (d *differences) addMoves(dir string, moves []checkout.RefMove) {
	for _, move := range moves {
		d.moves = append(d.moves, checkpoint.Move{Repository: dir, Ref: move.Ref, From: move.From, To: move.To})
	}
}

// listing has a name for each reference and its value, neither of which can hold a space.
func (t *tree) listing(dir string, tips map[string]string) checkpoint.Listing {
	listing := checkpoint.Listing{Folder: t.tipsKey, Dir: dir, Gone: len(tips) == 0}
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		listing.Entries = append(listing.Entries, checkpoint.Named{Name: ref + " " + tips[ref]})
	}
	return listing
}

func (t *tree) storedTips(ctx context.Context) (map[string]map[string]string, error) {
	stored := map[string]map[string]string{}
	return stored, t.store.Listings(ctx, t.tipsKey, func(listing checkpoint.Listing) {
		stored[listing.Dir] = map[string]string{}
		for _, entry := range listing.Entries {
			ref, value, _ := strings.Cut(entry.Name, " ")
			stored[listing.Dir][ref] = value
		}
	})
}
