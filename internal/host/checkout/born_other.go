//go:build !linux

package checkout

// bornAt gives none where a program could set it.
func bornAt(string) int64 { return 0 }
