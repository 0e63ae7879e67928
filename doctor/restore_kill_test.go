//go:build slow && unix

package doctor_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/backup"
)

// A kill counts only if Restore had not returned. Half of them must land while the databases are being put back.
func TestRestoreSurvivesKills(t *testing.T) {
	if dir := os.Getenv("RESTORE_STATE"); dir != "" {
		fmt.Println()
		rewindable{T: t}.must(doctor.Restore(t.Context(), doctor.Options{StateDir: dir}, ""))
		fmt.Println("returned")
		return
	}
	const killsEach = 4
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"sidecar-and-shared", "flows-no-shared-db"} {
		s := newRewindable(t, "migrate", name, "state")
		before := s.rows()
		s.must(doctor.Fix(t.Context(), s.Options))
		after, start := s.rows(), time.Now()
		s.must(doctor.Restore(t.Context(), s.Options, ""))
		whole := time.Since(start)
		for _, midway := range []bool{false, true} {
			for try, kills, span := 0, 0, whole; kills < killsEach; try++ {
				if try == 50*killsEach {
					t.Fatalf("%s, midway=%t: only %d of %d kills landed", name, midway, kills, try)
				}
				s.must(doctor.Fix(t.Context(), s.Options))
				s.wantRows("migrated", after)
				if s.killRestore(midway, time.Duration(random.Float64()*float64(span))) {
					kills++
				} else {
					span /= 2
				}
				s.must(doctor.Restore(t.Context(), s.Options, ""))
				s.wantRows("after a kill", before)
			}
		}
	}
}

// killRestore kills a restore this long after its start or, if midway, after it has taken its own
// backup. It reports whether the kill landed there.
func (s rewindable) killRestore(midway bool, delay time.Duration) bool {
	backups := func() []backup.Backup {
		all, err := backup.List(statedir.State{Dir: s.StateDir})
		s.must(nil, err)
		return all
	}
	earlier := len(backups())
	child := exec.CommandContext(s.Context(), os.Args[0], "-test.run=^TestRestoreSurvivesKills$")
	child.Env = append(slices.Clone(s.Environ), "RESTORE_STATE="+s.StateDir)
	stdout, err := child.StdoutPipe()
	s.must(nil, err)
	s.must(nil, child.Start())
	s.must(stdout.Read(make([]byte, 1)))
	printed := make(chan string, 1)
	go func() {
		text, _ := io.ReadAll(stdout)
		printed <- string(text)
	}()
	for midway && len(printed) == 0 && len(backups()) == earlier {
		time.Sleep(100 * time.Microsecond)
	}
	time.Sleep(delay)
	_ = child.Process.Kill() // it may have ended
	text := <-printed
	_ = child.Wait()
	if strings.HasPrefix(text, "returned") {
		return false
	}
	if text != "" || child.ProcessState.ExitCode() != -1 {
		s.Fatalf("the restore failed by itself (%s): %s", child.ProcessState, text)
	}
	all := backups()
	return !midway || len(all) > earlier && all[len(all)-1].Restored == ""
}
