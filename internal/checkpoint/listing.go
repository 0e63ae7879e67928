package checkpoint

import (
	"bytes"
	"context"
	"database/sql"
	"hash/crc32"
	"time"
)

// A long listing is stored in parts, which end after certain names. So a change rewrites one part, and moves no other.
const (
	usualPartEntries = 256
	maxPartEntries   = 4 * usualPartEntries
)

// A folder's listings stay for leaseTime after a renewal, whatever the limits are.
const (
	leaseTime  = 24 * time.Hour
	renewAfter = time.Hour
)

// Listing is what one directory of a watched folder held at the last look.
type Listing struct {
	Folder  string  // the key of the watched folder
	Dir     string  // from its root, with slashes
	Entries []Named // by name
	Gone    bool    // the listing is to be deleted
}

// Named is an entry of a directory.
type Named struct {
	Name string
	State
}

// Listings gives those of a watched folder, in any order.
func (s *Store) Listings(ctx context.Context, folder string, each func(Listing)) error {
	const query = `SELECT dir, entries FROM listings
		WHERE folder = (SELECT n FROM folders WHERE key = ?) ORDER BY dir, first`
	var all []Listing
	var dir, data sql.RawBytes
	err := s.each(ctx, query, []any{raw(folder)}, []any{&dir, &data}, func() error {
		entries, err := decode(data, (*decoder).named)
		if last := len(all) - 1; last >= 0 && all[last].Dir == string(dir) {
			all[last].Entries = append(all[last].Entries, entries...)
		} else {
			all = append(all, Listing{Folder: folder, Dir: string(dir), Entries: entries})
		}
		return err
	})
	if err != nil {
		return err
	}
	for i := range all {
		each(all[i])
		all[i] = Listing{}
	}
	return nil
}

// raw has a path stored as its bytes, and an empty one not as NULL.
func raw(path string) []byte { return append([]byte{}, path...) }

// parts gives one for an empty directory too.
func parts(entries []Named) (all [][]Named) {
	start := 0
	var name []byte
	for i := usualPartEntries / 4; i < len(entries)-1; i++ {
		name = append(name[:0], entries[i].Name...)
		if crc32.ChecksumIEEE(name)%usualPartEntries == 0 || i+1-start == maxPartEntries {
			all = append(all, entries[start:i+1])
			start = i + 1
		}
	}
	return append(all, entries[start:])
}

func (tx *transaction) saveListings(listings []Listing) {
	folders := map[string]int64{}
	for _, listing := range listings {
		if folders[listing.Folder] == 0 {
			folders[listing.Folder] = tx.useFolder(listing.Folder)
		}
		tx.saveListing(folders[listing.Folder], listing)
	}
}

func (tx *transaction) useFolder(key string) int64 {
	n := value[int64](tx, "UPDATE folders SET used = ? WHERE key = ? RETURNING n", tx.now, raw(key))
	if n == 0 {
		n = value[int64](tx, "INSERT INTO folders (key, used) VALUES (?, ?) RETURNING n", raw(key), tx.now)
	}
	return n
}

func (tx *transaction) saveListing(folder int64, listing Listing) {
	dir := raw(listing.Dir)
	fresh := map[string][]Named{} // by the first name
	if !listing.Gone {
		for _, part := range parts(listing.Entries) {
			fresh[firstName(part)] = part
		}
	}
	var (
		first, data sql.RawBytes
		scratch     encoder
		stale       []string
		displaced   = map[ID]bool{}
	)
	const query = "SELECT first, entries FROM listings WHERE folder = ? AND dir = ?"
	tx.each(query, []any{folder, dir}, []any{&first, &data}, func() error {
		if part, found := fresh[string(first)]; found {
			scratch.data = scratch.data[:0]
			putList(&scratch, part, (*encoder).named)
			if bytes.Equal(scratch.data, data) {
				delete(fresh, string(first))
				return nil
			}
		} else {
			stale = append(stale, string(first))
		}
		entries, err := decode(data, (*decoder).named)
		for _, entry := range entries {
			displaced[entry.Content] = true
		}
		return err
	})
	for _, first := range stale {
		tx.exec("DELETE FROM listings WHERE folder = ? AND dir = ? AND first = ?", folder, dir, raw(first))
	}
	for first, part := range fresh {
		const save = "INSERT INTO listings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET entries = excluded.entries"
		tx.exec(save, folder, dir, raw(first), encode(part, (*encoder).named))
		for _, entry := range part {
			delete(displaced, entry.Content)
		}
	}
	delete(displaced, ID{})
	for id := range displaced {
		tx.touch(id)
	}
}

func firstName(part []Named) string {
	if len(part) == 0 {
		return ""
	}
	return part[0].Name
}

// Lease keeps a folder's listings, and the contents that they name, from being pruned while it is looked at.
// It is not safe for concurrent use.
type Lease struct {
	store   *Store
	key     string
	folder  int64 // never given to another, nor to the same one once it has been dropped
	renewed time.Time
}

// Lease holds nothing until it is renewed.
func (s *Store) Lease(folder string) *Lease { return &Lease{store: s, key: folder} }

// Renew comes before each look, and seldom has anything to do. If the listings have been dropped since the last time,
// it is false, and whatever was remembered of them is void.
func (l *Lease) Renew(ctx context.Context) (intact bool, err error) {
	now := l.store.now().Round(0) // by the wall clock, which runs on while the machine sleeps
	if l.store.writer == nil || now.Sub(l.renewed).Abs() < renewAfter {
		return true, nil
	}
	var folder int64
	if err := l.store.write(ctx, func(tx *transaction) { folder = tx.useFolder(l.key) }); err != nil {
		return true, err
	}
	intact = l.folder == 0 || l.folder == folder
	l.folder, l.renewed = folder, now
	return intact, nil
}
