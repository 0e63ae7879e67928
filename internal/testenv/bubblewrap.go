package testenv

import (
	"fmt"
	"os/exec"
	"sync"
	"testing"
)

// Bubblewrap needs a bubblewrap that can start a sandbox. It does not ask remit, whose own faults must fail a test.
func Bubblewrap(t testing.TB) {
	t.Helper()
	out, err := tryBubblewrap()
	Need(t, err == nil, fmt.Sprintf("the system's package of bubblewrap, and user namespaces (%v: %s)", err, out))
}

var tryBubblewrap = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("/usr/bin/bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc",
		"true").CombinedOutput()
})
