package checkout

// Refs are a checkout's HEAD, branches, tags and stash at one moment. They never change.
type Refs struct{}

// ReadRefs gives the earlier ones again, in microseconds, if nothing has changed. Those may be nil.
func ReadRefs(dir string, earlier *Refs) *Refs { return &Refs{} }

// RefMove is a change to one reference.
type RefMove struct{ Ref, From, To string }

// Since gives the moves from earlier references, which are nil for a repository that was not there.
func (r *Refs) Since(earlier *Refs) []RefMove { return nil }
