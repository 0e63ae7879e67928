package openclaw

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// alive compares the start time too, because process ids are reused.
func (o LockOwner) alive() bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", o.PID))
	if err != nil {
		return false
	}
	// Field 2 is the name, which may hold spaces and brackets. The state is field 3, the start time 22.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 20 || fields[0] == "Z" {
		return false
	}
	return o.StartTime == nil || fields[19] == strconv.FormatInt(*o.StartTime, 10)
}
