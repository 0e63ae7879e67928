package statedir

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// alive compares the start time too, because process ids are reused.
func (o LockOwner) alive() bool {
	start := startTime(o.PID)
	return start != nil && (o.StartTime == nil || *start == *o.StartTime)
}

func ownStartTime() *int64 { return startTime(os.Getpid()) }

// startTime is nil for a process that has ended.
func startTime(pid int) *int64 {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return nil
	}
	// Field 2 is the name, which may hold spaces and brackets. The state is field 3, the start time 22.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 20 || fields[0] == "Z" {
		return nil
	}
	ticks, _ := strconv.ParseInt(fields[19], 10, 64) // the kernel writes a number
	return &ticks
}
