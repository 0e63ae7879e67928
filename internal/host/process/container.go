package process

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Columns are those that [InContainer] needs, by the names that both ps and Podman know.
const Columns = "pid,ppid,pgid,state,etime,args"

var errColumns = errors.New("the engine lists processes in an unknown form")

// InContainer reads an engine's list of a container's processes, which it has just given.
func InContainer(rows [][]string) (Table, error) {
	now := time.Now()
	var processes []Process
	args, slack := map[int]string{}, ageSlack
	for _, row := range rows {
		fields := strings.Fields(strings.Join(row, " ")) // some releases of Podman do not split a row
		if len(fields) < len(strings.Split(Columns, ",")) {
			return Table{}, errColumns
		}
		pid, badPID := strconv.Atoi(fields[0])
		parent, badParent := strconv.Atoi(fields[1])
		group, badGroup := strconv.Atoi(fields[2])
		age, badAge := parseAge(fields[4])
		if errors.Join(badPID, badParent, badGroup, badAge) != nil {
			return Table{}, errColumns
		}
		if !strings.Contains(fields[4], ":") {
			age, slack = max(age-podmansExcess, 0), ageSlack+podmansExcess-time.Second
		}
		if !strings.HasPrefix(fields[3], "Z") {
			processes = append(processes, Process{PID: pid, Parent: parent, Group: group, Born: now.Add(-age)})
			args[pid] = strings.Join(fields[5:], " ")
		}
	}
	t := tableOf(processes, slack)
	t.facts = sandbox{t, ownOf(t, processes, args)}
	return t, nil
}

// ageSlack allows for ages in whole seconds, and for the time that the list took to come.
const ageSlack = 1500 * time.Millisecond

// podmansExcess is the most by which Podman's ages are too high. It rounds both the boot and a process's start down
// to a second.
const podmansExcess = 2 * time.Second

// parseAge takes ps's [[days-]hours:]minutes:seconds, or Podman's duration.
func parseAge(text string) (time.Duration, error) {
	if !strings.Contains(text, ":") {
		return time.ParseDuration(text)
	}
	units := []time.Duration{time.Second, time.Minute, time.Hour, 24 * time.Hour}
	parts := strings.Split(strings.Replace(text, "-", ":", 1), ":")
	if len(parts) > len(units) {
		return 0, errColumns
	}
	var age time.Duration
	for i, part := range slices.Backward(parts) {
		count, err := strconv.Atoi(part)
		if err != nil {
			return 0, err
		}
		age += time.Duration(count) * units[len(parts)-1-i]
	}
	return age, nil
}

// ownOf gives the container's first process and, if that is only an init, the one that it was given to run.
func ownOf(t Table, processes []Process, args map[int]string) (own []int) {
	slices.SortFunc(processes, func(a, b Process) int { return cmp.Or(a.Born.Compare(b.Born), a.PID-b.PID) })
	for _, p := range processes {
		if _, inside := t.all[p.Parent]; !inside {
			own = []int{p.PID}
			break
		}
	}
	for _, p := range processes {
		if slices.Contains(own, p.Parent) && strings.HasSuffix(args[p.Parent], " -- "+args[p.PID]) {
			return append(own, p.PID)
		}
	}
	return own
}

type sandbox struct {
	table Table
	own   []int
}

func (c sandbox) marked(p Process) bool { return !slices.Contains(c.own, p.PID) }

func (c sandbox) held(p Process) bool {
	_, inside := c.table.all[p.Parent]
	return !inside
}

func (c sandbox) orphaned(p Process) bool { return slices.Contains(c.own, p.Parent) }

func (sandbox) dir(Process) string { return "" }
