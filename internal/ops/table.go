package ops

// All lists every operation.
func All() []Operation { return nil }
