package bwrap

// Breached gives a hidden or read-only path that has appeared or been replaced where no mount holds it, or nothing.
// The sandbox is then no longer what its walls say, and its command must end.
func (l *Layout) Breached() (path string) {
	for _, w := range l.watches {
		was := w.was
		if was.pending() {
			was = l.reservedAt(w.path)
		}
		now, err := look(w.path)
		switch {
		case err != nil:
			return w.path
		case now.kind == notThere && w.mayGo:
		case now.kind != was.kind || !sameFile(was, now):
			return w.path
		}
	}
	return ""
}

func sameFile(was, now file) bool {
	return was.device == now.device && was.inode == now.inode && (was.born == 0 || was.born == now.born)
}
