package openclaw

// Reopen gives the same release and config with database connections of their own, for another goroutine.
func (in *Installation) Reopen() *Installation {
	other := *in
	other.databases, other.sessions, other.registry = nil, nil, nil
	return &other
}
