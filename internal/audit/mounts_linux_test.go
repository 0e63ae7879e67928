package audit_test

import (
	"syscall"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func TestABindMountHidesNoHolder(t *testing.T) {
	if !testenv.InMountNamespace(t) {
		return
	}
	for source, want := range map[string]string{"data": "x", "other": ""} {
		in := install(t, boxed("", ""), gatecase.Entry{File: "data/payroll.csv"}, gatecase.Entry{Dir: "other"},
			gatecase.Entry{Dir: "ws/x/sub"})
		if err := syscall.Mount(in.Path(source), in.Path("ws/x/sub"), "", syscall.MS_BIND, ""); err != nil {
			t.Fatal(err)
		}
		if got := in.ways("data/payroll.csv"); got != want {
			t.Errorf("with %s mounted: got %q, want %q", source, got, want)
		}
		if err := syscall.Unmount(in.Path("ws/x/sub"), 0); err != nil {
			t.Fatal(err)
		}
	}
}
