package process

import (
	"time"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

func listHost() ([]Process, error) {
	procs, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, err
	}
	var all []Process
	for _, proc := range procs {
		if proc.Proc.P_stat == zombie || proc.Proc.P_pid == 0 {
			continue
		}
		all = append(all, Process{
			PID: int(proc.Proc.P_pid), Parent: int(proc.Eproc.Ppid), Group: int(proc.Eproc.Pgid),
			Born: time.Unix(proc.Proc.P_starttime.Unix()),
		})
	}
	return all, nil
}

// environOf gives the arguments too, and nothing for another user's process.
func environOf(pid int) []byte {
	argsAndEnviron, _ := unix.SysctlRaw("kern.procargs2", pid)
	return argsAndEnviron
}

// workingFolder would need libproc.
func workingFolder(int) string { return "" }
