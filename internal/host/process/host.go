package process

import (
	"slices"
	"strings"
	"time"
)

// mark is in the environment of each command that OpenClaw runs, and so of nearly all that those start.
const mark = "OPENCLAW_SHELL=exec"

// PortVariable is there too, and tells one Gateway's commands from another's.
const PortVariable = "OPENCLAW_GATEWAY_PORT"

// Gateway is the process that runs the commands.
type Gateway struct {
	PID  int
	Port string // empty if it is not known
}

// OnHost reads this machine's processes.
func OnHost(gateway Gateway) (Table, error) {
	processes, err := listHost()
	if err != nil {
		return Table{}, err
	}
	t := tableOf(processes, clockTick)
	// Under a service manager, some releases start commands in the Gateway's own group, which then says nothing.
	common := t.all[gateway.PID].Group
	for pid, p := range t.all {
		if p.Group == common {
			p.Group = pid
			t.all[pid] = p
		}
	}
	t.facts = host{t, gateway.PID, gateway.Port}
	return t, nil
}

// clockTick is how coarsely the kernel dates a process.
const clockTick = 10 * time.Millisecond

type host struct {
	table   Table
	gateway int
	port    string
}

// marked is never true of the Gateway or its ancestors, which may be commands of another's.
func (h host) marked(p Process) bool {
	if h.descends(h.gateway, p.PID) {
		return false
	}
	environ := strings.Split(string(environOf(p.PID)), "\x00")
	foreign := slices.ContainsFunc(environ, func(entry string) bool {
		port, set := strings.CutPrefix(entry, PortVariable+"=")
		return set && h.port != "" && port != h.port
	})
	return !foreign && slices.Contains(environ, mark)
}

// held takes the children of a Gateway that is the first process for orphans, since it adopts those.
func (h host) held(p Process) bool {
	return p.Parent != 1 && h.descends(p.Parent, h.gateway)
}

// orphaned goes by the rule that only an ancestor adopts. That leaves out containers, and another Gateway's commands.
func (h host) orphaned(p Process) bool { return p.Parent == 1 || h.descends(h.gateway, p.Parent) }

func (host) dir(p Process) string { return workingFolder(p.PID) }

func (h host) descends(pid, from int) bool {
	return slices.ContainsFunc(h.table.line(pid), func(p Process) bool { return p.PID == from })
}
