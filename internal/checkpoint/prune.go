package checkpoint

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"slices"
	"time"
)

const (
	crowdedEvery = time.Minute // between prunings of a store that is crowded but does not grow
	setAsideAge  = 7 * 24 * time.Hour
)

// pruning is one pass. It finds what stays while others go on writing, so each deletion checks again that its object
// has not been used since.
type pruning struct {
	*Store
	limits  Limits
	space   space
	size    int64
	began   time.Time
	settled int64 // nothing that was used after this time goes
}

// Prune holds the store to its age and its size, and forgets the runs that are no longer recorded. It does nothing
// if that was done a short while ago.
func (s *Store) Prune(ctx context.Context, recorded func(run string) bool) error {
	if s.ReadOnly() {
		return errReadOnly
	}
	p := pruning{Store: s, limits: *s.limits.Load(), space: s.space(), began: s.now()}
	due, err := p.claim(ctx)
	if err != nil || !due {
		return err
	}
	p.removeSetAside()
	staying, err := p.survey(ctx, recorded)
	if err != nil {
		return err
	}
	err = p.sweep(ctx, staying)
	if size, _ := s.Size(ctx); size < p.size {
		s.writer.drain(ctx, s, true)
		p.size = size
	}
	return cmp.Or(err, s.write(ctx, func(tx *transaction) { tx.exec("UPDATE pruned SET size = ?", p.size) }))
}

func (p *pruning) isCrowded() bool { return p.size > p.space.crowded() }

func (p *pruning) ago(age time.Duration) int64 { return p.began.Add(-age).Unix() }

// claim reports whether a pass is due, and if so takes it.
func (p *pruning) claim(ctx context.Context) (due bool, err error) {
	err = p.write(ctx, func(tx *transaction) {
		p.size = tx.size()
		waited := p.began.Sub(time.Unix(value[int64](tx, "SELECT at FROM pruned"), 0)).Abs()
		grew := p.size-value[int64](tx, "SELECT size FROM pruned") > p.space.total/64
		due = waited >= p.limits.Every || p.isCrowded() && (grew || waited >= crowdedEvery)
		if !due {
			return
		}
		tx.exec("UPDATE pruned SET at = ?, size = ?", tx.now, p.size)
		p.settled = p.ago(p.limits.Grace)
		tx.exec("DELETE FROM batches WHERE used <= ?", p.settled)
		p.settled = value[int64](tx, "SELECT min(?1, coalesce(min(since) - 1, ?1)) FROM batches", p.settled)
	})
	return due, err
}

func (p *pruning) removeSetAside() {
	path := p.beside(setAsideName)
	info, err := os.Lstat(path)
	if err == nil && (p.began.Sub(info.ModTime()) > setAsideAge || p.size+info.Size() > p.space.crowded()) {
		_ = os.RemoveAll(path) // or else the next time
	}
}

// holder is a run or a watched folder.
type holder struct {
	n, used  int64
	name     string
	isFolder bool
}

// holders gives the newest first.
func (p *pruning) holders(ctx context.Context) (all []holder, err error) {
	const query = `SELECT n, used, name, 0 FROM runs UNION ALL SELECT n, used, '', 1 FROM folders
		ORDER BY 2 DESC, 1 DESC`
	var h holder
	err = p.each(ctx, query, nil, []any{&h.n, &h.used, &h.name, &h.isFolder}, func() error {
		all = append(all, h)
		return nil
	})
	return all, err
}

// survey forgets the runs and folders that go, and marks the contents of the others.
func (p *pruning) survey(ctx context.Context, recorded func(run string) bool) (*marks, error) {
	staying, err := p.loadMarks(ctx)
	if err != nil {
		return nil, err
	}
	calls, err := p.OpenCalls(ctx)
	if err != nil {
		return nil, err
	}
	calling := map[string]bool{}
	for _, call := range calls {
		calling[call.Run] = true
		for _, file := range call.Files {
			staying.mark(file.Content)
		}
	}
	holders, err := p.holders(ctx)
	if err != nil {
		return nil, err
	}
	// First comes what stays however large it is: the folders in use, and all that undoes the latest runs.
	var others []holder
	newest := true
	for _, h := range holders {
		active := !h.isFolder && (calling[h.name] || h.used > p.settled)
		expired := h.used <= p.ago(p.limits.Age)
		switch {
		case h.isFolder && h.used > p.ago(leaseTime):
			err = p.eachEntry(ctx, h, func(entry Named) { staying.mark(entry.Content) })
		case h.isFolder && expired:
			err = p.dropFolder(ctx, staying, h)
		case h.isFolder:
			others = append(others, h)
		case !active && !recorded(h.name):
			err = p.forgetRun(ctx, h)
		case active || !expired:
			if active || newest {
				err = p.eachEdit(ctx, h, func(edit Edit) { staying.mark(edit.Before.Content) })
			}
			others, newest = append(others, h), false
		}
		if err != nil {
			return nil, err
		}
	}
	return staying, p.share(ctx, staying, others)
}

// share gives what room is left to the newest first. Unless the store is crowded, there is enough for all.
func (p *pruning) share(ctx context.Context, staying *marks, holders []holder) error {
	limit, forAfters := staying.total, staying.total
	if p.isCrowded() {
		rest := p.size - staying.total // edits, listings and the unused ends of pages
		limit = max(p.space.total/8*5-rest, staying.bytes+p.space.total/16)
		// What a run wrote is needed only for its diff, and must not push out all that could be undone.
		forAfters = p.space.total / 8
	}
	for _, h := range holders {
		var err error
		if h.isFolder {
			err = p.keepFolder(ctx, staying, h, limit)
		} else {
			err = p.keepRun(ctx, staying, h, limit, forAfters)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pruning) keepRun(ctx context.Context, staying *marks, run holder, limit, forAfters int64) error {
	var afters []ID
	err := p.eachEdit(ctx, run, func(edit Edit) {
		staying.markWithin(limit, edit.Before.Content)
		afters = append(afters, edit.After.Content)
	})
	limit = min(limit, staying.bytes+forAfters)
	for _, id := range afters {
		staying.markWithin(limit, id)
	}
	return err
}

// keepFolder keeps all of its contents or drops it, since a listing is believed.
func (p *pruning) keepFolder(ctx context.Context, staying *marks, folder holder, limit int64) error {
	var ids []ID
	if err := p.eachEntry(ctx, folder, func(entry Named) { ids = append(ids, entry.Content) }); err != nil {
		return err
	}
	if staying.markWithin(limit, ids...) {
		return nil
	}
	return p.dropFolder(ctx, staying, folder)
}

func (p *pruning) eachEntry(ctx context.Context, folder holder, visit func(Named)) error {
	return visitAll(ctx, p.Store, (*decoder).named, visit, "SELECT entries FROM listings WHERE folder = ?", folder.n)
}

func (p *pruning) eachEdit(ctx context.Context, run holder, visit func(Edit)) error {
	return visitAll(ctx, p.Store, (*decoder).edit, visit, "SELECT edits FROM edits WHERE run = ?", run.n)
}

// dropFolder marks the contents of one that has been taken up again meanwhile.
func (p *pruning) dropFolder(ctx context.Context, staying *marks, folder holder) error {
	var dropped bool
	err := p.writeStep(ctx, func(tx *transaction) {
		dropped = tx.exec("DELETE FROM folders WHERE n = ? AND used = ?", folder.n, folder.used)
		if dropped {
			tx.exec("DELETE FROM listings WHERE folder = ?", folder.n)
		}
	})
	if err != nil || dropped {
		return err
	}
	return p.eachEntry(ctx, folder, func(entry Named) { staying.mark(entry.Content) })
}

func (p *pruning) forgetRun(ctx context.Context, run holder) error {
	const some = "DELETE FROM edits WHERE run = ?1 AND path IN (SELECT path FROM edits WHERE run = ?1 LIMIT ?2)"
	for more := true; more; {
		err := p.writeStep(ctx, func(tx *transaction) {
			more = tx.exec(some, run.n, stepRows)
			if !more {
				tx.exec("DELETE FROM moves WHERE run = ?", run.n)
				tx.exec("DELETE FROM runs WHERE n = ?", run.n)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// sweep deletes split contents before any piece, so that none is ever there without its pieces.
func (p *pruning) sweep(ctx context.Context, staying *marks) error {
	if err := p.removeUnmarked(ctx, staying, true); err != nil {
		return err
	}
	// Some may have been spared at the last moment.
	if err := p.eachSplit(ctx, func(_ ID, pieces []ID) { staying.mark(pieces...) }); err != nil {
		return err
	}
	return p.removeUnmarked(ctx, staying, false)
}

func (p *pruning) removeUnmarked(ctx context.Context, staying *marks, split bool) error {
	type row struct {
		id         ID
		blob, size int64
	}
	var (
		going []row
		next  row
		id    sql.RawBytes
	)
	const query = "SELECT id, blob, size FROM contents WHERE split = ? AND used <= ?"
	err := p.each(ctx, query, []any{split, p.settled}, []any{&id, &next.blob, &next.size}, func() error {
		copy(next.id[:], id)
		if !staying.has(next.id) {
			going = append(going, next)
		}
		return nil
	})
	// The file shrinks by moving its last pages into the gaps, so those go first.
	slices.SortFunc(going, func(a, b row) int { return cmp.Compare(b.blob, a.blob) })
	for err == nil && len(going) > 0 {
		err = p.writeStep(ctx, func(tx *transaction) {
			var bytes int64
			for len(going) > 0 && bytes < min(stepBytes, p.writer.logBytes) {
				tx.remove(going[0].id, p.settled)
				bytes += going[0].size + pageBytes
				going = going[1:]
			}
		})
	}
	return err
}
