package checkout

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxTagDepth = 10
	maxParents  = 100
)

var errNoCommit = errors.New("it is no commit")

type commit struct {
	id, tree string
	parents  []string
	dated    int64     // by its committer, in Unix seconds
	made     time.Time // when its file was written, or else its date
}

// commit follows a tag to its commit.
func (o *Objects) commit(id string) (*commit, error) {
	if known := o.commits[id]; known != nil {
		return known, nil
	}
	target := id
	for range maxTagDepth {
		found, err := o.object(target)
		switch {
		case err != nil:
			return nil, err
		case found.kind == "commit":
			o.commits[id], err = o.parseCommit(target, found)
			return o.commits[id], err
		case found.kind != "tag":
			return nil, errNoCommit
		}
		target = strings.Clone(idIn(strings.TrimPrefix(string(found.content), "object ")))
	}
	return nil, errTooMuch
}

func (o *Objects) parseCommit(id string, found object) (*commit, error) {
	c := &commit{id: id}
	header, _, _ := strings.Cut(string(found.content), "\n\n")
	for line := range strings.Lines(header) {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.tree = cmp.Or(c.tree, strings.Clone(idIn(value)))
		case "parent":
			c.parents = append(c.parents, strings.Clone(idIn(value)))
		case "committer":
			seconds, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndex(value, ">")+1:]), " ")
			c.dated, _ = strconv.ParseInt(seconds, 10, 64) // Git too takes a bad date for 0
		}
	}
	o.objects += max(len(c.parents)-2, 0)
	if c.tree == "" || len(c.parents) > maxParents {
		return nil, errDamaged
	}
	if strings.Contains(o.shallow, id) {
		c.parents = nil
	}
	c.made = found.written
	if c.made.IsZero() {
		c.made = time.Unix(c.dated, 0)
	}
	return c, nil
}

// Brought are the commits that came with the move of a reference.
type Brought struct {
	IDs []string // newest first
	// Base is the commit on which they build, or empty if they begin a history.
	Base string
}

// Brought gives the commits behind a move's new id that neither its old id had, nor one of those that are held.
// A commit that was made at an own time counts even so, since a reference that holds it now may have got it later.
// With an error, it gives those that are certain.
func (o *Objects) Brought(move RefMove, held map[string]bool, isOwn func(time.Time) bool) (Brought, error) {
	tip, err := o.commit(move.To)
	if errors.Is(err, errNoCommit) {
		return Brought{}, nil
	}
	if err := cmp.Or(err, o.withinLimits()); err != nil {
		return Brought{}, err
	}
	var found, unsure []*commit
	seen := map[string]bool{move.From: true}
	for queue := []string{tip.id}; len(queue) > 0 && err == nil; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		var next *commit
		next, err = o.commit(queue[0])
		switch {
		case err != nil:
		case isOwn(next.made):
			found, queue = append(found, next), append(queue, next.parents...)
		case !held[next.id]:
			unsure = append(unsure, next)
		}
	}
	if err == nil && len(unsure) > 0 {
		unsure, err = o.notBehind(unsure, append(slices.Collect(maps.Keys(held)), move.From))
		found = append(found, unsure...)
	}
	return summed(tip, found), err
}

func summed(tip *commit, found []*commit) Brought {
	brought, byID := Brought{Base: tip.id}, map[string]*commit{}
	for _, c := range found {
		if byID[c.id] == nil {
			byID[c.id], brought.IDs = c, append(brought.IDs, c.id)
		}
	}
	for c := byID[tip.id]; c != nil; c = byID[brought.Base] {
		delete(byID, c.id) // a forged history may be a ring
		brought.Base = ""
		if len(c.parents) > 0 {
			brought.Base = c.parents[0]
		}
	}
	return brought
}

// walk goes down a history by its dates, as git rev-list does, so that it can stop long before the first commit.
type walk struct {
	queue  []*step // the newest last
	steps  map[string]*step
	wanted int // the steps in the queue that are not known to be held
}

type step struct {
	*commit
	held, taken bool
}

func (w *walk) add(c *commit, held bool) {
	if w.steps[c.id] == nil {
		w.steps[c.id] = &step{commit: c}
		at, _ := slices.BinarySearchFunc(w.queue, c.dated, func(s *step, dated int64) int {
			return cmp.Compare(s.dated, dated)
		})
		w.queue, w.wanted = slices.Insert(w.queue, at, w.steps[c.id]), w.wanted+1
	}
	if held {
		w.hold(c.id)
	}
}

// hold also reaches the ancestors that have been passed already.
func (w *walk) hold(id string) {
	for ids := []string{id}; len(ids) > 0; ids = ids[1:] {
		s := w.steps[ids[0]]
		if s == nil || s.held {
			continue
		}
		s.held = true
		if s.taken {
			ids = append(ids, s.parents...)
		} else {
			w.wanted--
		}
	}
}

// notBehind gives those of the tips and their ancestors that are not behind a held id.
func (o *Objects) notBehind(tips []*commit, held []string) ([]*commit, error) {
	w := walk{steps: map[string]*step{}}
	for _, tip := range tips {
		w.add(tip, false)
	}
	for _, id := range held {
		if c, err := o.commit(id); err == nil {
			w.add(c, true)
		}
	}
	var passed []*step
	for len(w.queue) > 0 && o.withinLimits() == nil {
		next := w.queue[len(w.queue)-1]
		if w.wanted == 0 && (len(passed) == 0 || next.dated < passed[len(passed)-1].dated) {
			break
		}
		w.queue, next.taken = w.queue[:len(w.queue)-1], true
		if !next.held {
			passed, w.wanted = append(passed, next), w.wanted-1
		}
		for _, id := range next.parents {
			parent, err := o.commit(id)
			if err == nil {
				w.add(parent, next.held)
			} else if !next.held {
				return nil, err
			}
		}
	}
	if err := o.withinLimits(); err != nil {
		return nil, err
	}
	var found []*commit
	for _, s := range passed {
		if !s.held {
			found = append(found, s.commit)
		}
	}
	return found, nil
}
