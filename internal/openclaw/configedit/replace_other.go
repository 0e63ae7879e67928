//go:build !linux

package configedit

import "errors"

// exchange cannot give a new file the ACL of the old one on this system.
func (copyFolder) exchange(_, _, _ string) error { return errors.ErrUnsupported }

// mayWrite leaves it to the write to find a read-only mount.
func mayWrite(string) error { return nil }
