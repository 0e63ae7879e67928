package bwrap

import "github.com/remit/remit/internal/input"

// putInBound guards a place in a folder of the host that the sandbox has whole.
func (b *builder) putInBound(p, parent *place, above rule) {
	here := p.under(above)
	if p.host.kind == notThere && mayReserve(p, parent, above) {
		b.reserve(p)
	}
	switch {
	case !p.host.mountable():
		b.watchUnguarded(p, above)
	case here.foreign():
		if p.fits() {
			b.put(p, here, false)
		}
	case above.writes():
		// Even a folder on the way is mounted, because a mount point cannot be renamed or removed.
		if p.host.kind == folder || p.hasMount() {
			b.put(p, here, false)
		} else {
			b.bind(p, here)
		}
		b.watchGuard(p, above)
	case here.Access != input.MountRead || p.sealed():
		b.put(p, here, false)
		b.watchGuard(p, above)
	case p.host.kind != folder:
		b.watchUnguarded(p, above)
	default:
		b.putFolder(p, here, false, false)
		if hidesInside(p, here) {
			b.watchGuard(p, above)
		}
	}
}

func mayReserve(p, parent *place, above rule) bool {
	wanted := p.leadsTo(rule.foreign) || p.leadsTo(rule.reserves)
	return wanted && above.Kind != input.MountSystem && parent.open()
}

// reserve has a place made on the host, or kept there, before the sandbox starts.
func (b *builder) reserve(p *place) {
	if p.source.pending() {
		return
	}
	want := point{path: p.path, kind: folder, life: placeholder}
	if !p.source.standIn && p.leadsTo(rule.foreign) {
		want.life = lasting
	}
	if p.mount.foreign() && !p.needsFolder() {
		want.kind = regular
	}
	b.points = append(b.points, want)
	p.host = file{kind: want.kind, standIn: true, own: true}
	if !p.mount.foreign() {
		p.source = p.host
	}
}

// watchGuard watches a mount point on the host: when the host replaces one, the kernel takes its mount away.
func (b *builder) watchGuard(p *place, above rule) {
	if p.mount.writes() && len(p.below) == 0 {
		return
	}
	was := p.host
	if !p.hasMount() || p.mount.writes() {
		// An overlay file system gives a folder a new date when something in it is first written.
		was.born = 0
	}
	b.watches = append(b.watches, watch{path: p.path, was: was, mayGo: !above.writes() || !p.mount.forbidsMaking()})
}

// watchUnguarded watches the guarded paths at and below a place that nothing is mounted on.
func (b *builder) watchUnguarded(p *place, above rule) {
	for _, top := range p.topMounts() {
		if top.mount.hides() || above.writes() && top.mount.showsHost() && !top.mount.writes() {
			b.watches = append(b.watches, watch{path: top.path, was: top.host, mayGo: true})
		}
	}
}
