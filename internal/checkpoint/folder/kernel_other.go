//go:build !linux

package folder

import "os"

// kernel is never opened here. FSEvents reports late, and kqueue needs a descriptor for each file.
type kernel struct{}

func openKernel() (_ *kernel, limit int) { return nil, 0 }

func (*kernel) close()                         {}
func (*kernel) watch(*os.File) (watchID, bool) { return 0, false }
func (*kernel) unwatch(watchID)                {}
func (*kernel) drain(*Watcher)                 {}
func (*kernel) mountPoints() []string          { return nil }
