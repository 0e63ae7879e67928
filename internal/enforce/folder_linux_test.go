package enforce

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

// smallDisk puts the runs on a disk of their own, and gives the functions that fill it and make room.
func (p *plugin) smallDisk() (fill, free func()) {
	dir := record.RunsDir(p.state)
	must(p.t, os.MkdirAll(dir, 0o700))
	must(p.t, syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=1m"))
	p.t.Cleanup(func() {
		p.stop()
		must(p.t, syscall.Unmount(dir, syscall.MNT_DETACH))
	})
	filler := filepath.Join(dir, "filler")
	fill = func() {
		if err := os.WriteFile(filler, make([]byte, 2<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			p.t.Fatal(err)
		}
	}
	return fill, func() { must(p.t, os.Remove(filler)) }
}

func TestAFullDiskLosesNoFinding(t *testing.T) {
	if !testenv.InMountNamespace(t) {
		return
	}
	t.Run("full during the run", func(t *testing.T) {
		p := newPlugin(t)
		fill, free := p.smallDisk()
		p.want("", command)
		must(t, os.Remove(filepath.Join(record.RunsDir(p.state), "reserve")))
		fill()
		p.want("", command)
		p.write(p.folder(plantedHook), "new")
		p.end()
		p.stop()
		p.restart("next")
		if len(p.run().Findings) != 1 {
			t.Errorf("while it is full: %+v", p.run())
		}
		free()
		p.restart("next")
		p.wantPlanted(plantedHook)
	})
	t.Run("full before the run", func(t *testing.T) {
		p := newPlugin(t)
		fill, _ := p.smallDisk()
		record.KeepReserve(p.state) // as an earlier run has
		fill()
		p.want("", command)
		p.write(p.folder(plantedHook), "new")
		p.end()
		p.stop()
		p.wantPlanted(plantedHook)
	})
	t.Run("full with no reserve", func(t *testing.T) {
		p := newPlugin(t)
		fill, free := p.smallDisk()
		fill()
		p.want(codeUnjudged, command)
		p.want("", Call{Tool: "read", Paths: []string{"x"}})
		p.want("", Call{Tool: "workboard_heartbeat", Params: report.Params})
		free()
		p.want("", command)
		p.write(p.folder(plantedHook), "new")
		p.stop()
		p.restart("next")
		p.wantPlanted(plantedHook)
	})
}
