package folder

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// load takes up the listings of an earlier process. Those of a first look that was cut short lack the header.
func (f *Folder) load(ctx context.Context, began time.Time) error {
	intact, err := f.lease.Renew(ctx)
	if !intact {
		f.known, f.unsaved = nil, nil
	}
	if err != nil || f.known != nil {
		return err
	}
	stored := map[string]listing{}
	err = f.store.Listings(ctx, f.key, func(each checkpoint.Listing) {
		stored[each.Dir] = each.Entries
		if len(each.Entries) == 0 || each.Entries[0].Name != "" {
			stored[each.Dir] = newListing(checkpoint.Stamp{}, each.Entries)
		}
	})
	if err != nil {
		return err
	}
	f.known, f.unsaved, f.reviewAt = newTree(), map[string]bool{}, began
	_, f.complete = stored[header]
	var reach func(dir string)
	reach = func(dir string) {
		found := stored[dir]
		delete(stored, dir)
		f.known.set(dir, found)
		for _, name := range found.folders() {
			reach(join(dir, name))
		}
	}
	if f.complete {
		reach(header)
	} else {
		reach(top)
	}
	// Two processes that saved in turn can leave listings to which nothing leads.
	for dir := range stored {
		f.unsaved[dir] = true
	}
	return nil
}

func (f *Folder) adopt(d *draft) {
	for dir, change := range d.changes {
		f.unsaved[dir] = true
		f.known.set(dir, change.listing)
	}
}

// salvage stores the work of a first look that was cut short while it read, so that the next need not do it again.
func (f *Folder) salvage(ctx context.Context, s *scan) error {
	if f.complete || !s.isStored {
		return nil
	}
	delete(s.draft.changes, header)
	f.adopt(s.draft)
	err := f.store.Record(context.WithoutCancel(ctx), checkpoint.Entry{Listings: f.listings()})
	if err == nil {
		clear(f.unsaved)
	}
	return err
}

// Unsaved gives the listings that have changed since it was last called, for [checkpoint.Store.Record].
// Their entries are shared, and must not be changed.
func (f *Folder) Unsaved() []checkpoint.Listing {
	if len(f.unsaved) == 0 {
		return nil
	}
	listings := f.listings()
	f.unsaved = map[string]bool{}
	return listings
}

func (f *Folder) listings() []checkpoint.Listing {
	listings := make([]checkpoint.Listing, 0, len(f.unsaved))
	for _, dir := range slices.Sorted(maps.Keys(f.unsaved)) {
		entries, found := f.known.listings[dir]
		listings = append(listings, checkpoint.Listing{Folder: f.key, Dir: dir, Entries: entries, Gone: !found})
	}
	return listings
}
