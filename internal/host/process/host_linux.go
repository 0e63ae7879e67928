package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The fields of /proc/PID/stat that follow the name, as proc_pid_stat(5) has them.
const (
	statState   = 0
	statParent  = 1
	statGroup   = 2
	statThreads = 17
	statStart   = 19
)

// listHost runs after every command, so it reads no more of each process than it needs.
func listHost() ([]Process, error) {
	var uptime unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime); err != nil {
		return nil, err
	}
	boot := time.Now().Add(-time.Duration(uptime.Nano()))
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var all []Process
	buffer := make([]byte, 1024)
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat := readStat(pid, buffer)
		// A process whose first thread has ended is shown as a zombie, though its others work.
		if len(stat) <= statStart || strings.ContainsAny(stat[statState], "ZX") && number(stat[statThreads]) <= 1 {
			continue
		}
		born := boot.Add(time.Duration(number(stat[statStart])+1) * clockTick)
		all = append(all, Process{PID: pid, Parent: number(stat[statParent]), Group: number(stat[statGroup]), Born: born})
	}
	return all, nil
}

// readStat gives nothing for a process that has ended. Its name may hold spaces and brackets.
func readStat(pid int, buffer []byte) []string {
	fd, err := unix.Open(fileOf(pid, "stat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	size, _ := unix.Read(fd, buffer)
	line := buffer[:max(size, 0)]
	return strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
}

func number(field string) int {
	value, _ := strconv.Atoi(field) // the kernel writes them
	return value
}

func fileOf(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// environOf gives nothing for another user's process.
func environOf(pid int) []byte {
	for range 5 {
		environ, err := os.ReadFile(fileOf(pid, "environ"))
		if err != nil || len(environ) > 0 {
			return environ
		}
		time.Sleep(2 * time.Millisecond) // it is empty while a program is being started, as by nohup or setsid
	}
	return nil
}

func workingFolder(pid int) string {
	dir, _ := os.Readlink(fileOf(pid, "cwd")) // it may have ended
	return dir
}
