package statedir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheDoctorThatAskedLendsItsLock(t *testing.T) {
	for _, c := range []struct {
		role string
		pid  int
		lent bool
	}{
		{"sqlite-maintenance", os.Getppid(), true}, {"sqlite-maintenance", os.Getpid(), false},
		{"gateway", os.Getppid(), false},
	} {
		state := State{Dir: t.TempDir(), Env: map[string]string{"TMPDIR": t.TempDir()}}
		lock := state.Path("tmp", "openclaw", stateLock)
		text := fmt.Appendf(nil, `{"pid": %d, "role": %q}`, c.pid, c.role)
		if err := errors.Join(os.MkdirAll(filepath.Dir(lock), 0o700), os.WriteFile(lock, text, 0o600)); err != nil {
			t.Fatal(err)
		}
		guard, err := state.HoldGuard(t.Context())
		if c.lent && (err != nil || !guard.Lent) || !c.lent && !errors.Is(err, ErrInUse) {
			t.Errorf("%+v: %+v, %v", c, guard, err)
		}
	}
}
