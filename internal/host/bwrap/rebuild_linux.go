package bwrap

import (
	"fmt"
	"path"

	"github.com/remit/remit/internal/input"
)

// entriesToRebuild lists a folder if it is to be rebuilt.
func (b *builder) entriesToRebuild(p *place, here rule) ([]folderEntry, bool) {
	if here.writes() {
		if !mustFreeze(p) {
			return nil, false
		}
		entries, err := listFolder(p.path, maxMounts)
		if err != nil {
			b.fail(fmt.Errorf("%s cannot be given for writing, because commands must not add certain names to it and %w: "+
				"grant the folders in it instead", p.path, err))
		}
		return entries, true
	}
	if !hidesInside(p, here) {
		return nil, false
	}
	entries, err := listFolder(p.path, min(maxRebuiltEntries, maxRebuiltInAll-b.rebuilt))
	b.rebuilt += len(entries)
	return entries, err == nil
}

// hidesInside reports whether a read-only folder has something in it that is not to be as on the host.
func hidesInside(p *place, here rule) bool {
	if here.Kind == input.MountSystem {
		return false
	}
	for _, child := range p.below {
		r := child.under(here)
		if r.hides() || r.foreign() && !child.fits() || r.showsHost() && !r.writes() && hidesInside(child, r) {
			return true
		}
	}
	return false
}

// mustFreeze reports whether a writable folder has a guarded name that no mount point can hold.
func mustFreeze(p *place) bool {
	for _, child := range p.below {
		var unheld bool
		switch child.host.kind {
		case symlink:
			unheld = child.leadsTo(rule.holdsLink)
		case notThere:
			unheld = child.leadsTo(rule.freezes) || child.leadsTo(rule.reserves) && !p.open()
		}
		// The owner of a folder can make it writable.
		if unheld && (p.source.own || p.open()) {
			return true
		}
	}
	return false
}

// rebuild makes a folder part of the scaffold, with each of its entries bound into it. No other entry can appear there.
func (b *builder) rebuild(p *place, here rule, entries []folderEntry, inScaffold bool) {
	b.scaffold(p.path, scaffoldMode, inScaffold, func() {
		for _, entry := range entries {
			at := path.Join(p.path, entry.name)
			switch {
			case p.below[entry.name] != nil || entry.kind == special:
			case entry.kind == symlink:
				b.add("--symlink", entry.target, at)
			default:
				b.add(bindFlag(here)+"-try", at, at)
				b.check(at, entry.file, Check{ReadOnly: !here.writes(), Optional: true})
			}
		}
		b.putChildren(p, here)
	})
}
