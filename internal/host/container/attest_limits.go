package container

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/docker/cli/opts"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/go-units"
)

func (a *attestation) limits() {
	memory, _ := byteLimit(a.want.Memory)
	swap, _ := byteLimit(a.want.MemorySwap)
	pids := int64(valueOf(a.want.PidsLimit))
	if swap == 0 {
		swap = 2 * memory
	}
	limit := func(name string, supported bool, expected, live int64) {
		// The engine discards a limit that its kernel lacks, so no container could have it.
		if !supported && live <= 0 {
			expected = 0
		}
		a.add(name, positive(float64(expected)), positive(float64(live)))
	}
	limit("memory bytes", a.engine.MemoryLimit, memory, a.host.Memory)
	limit("memory and swap bytes", a.engine.MemoryLimit && a.engine.SwapLimit, swap, a.host.MemorySwap)
	limit("processes", a.engine.PidsLimit, pids, valueOf(a.host.PidsLimit))
	a.add("CPUs", positive(math.Round(valueOf(a.want.CPUs)*1e9)/1e9), positive(float64(a.host.NanoCPUs)/1e9))

	var gpus opts.GpuOpts
	if request := strings.TrimSpace(valueOf(a.want.GPUs)); request != "" {
		_ = gpus.Set(request) // the CLI would refuse it too, so any request differs
	}
	text := func(request container.DeviceRequest) string { return fmt.Sprintf("%+v", request) }
	a.addIfSet("device requests", setOf(each(gpus.Value(), text)), setOf(each(a.host.DeviceRequests, text)))

	defaults := a.daemonDefaults()
	if most := defaults.shmBytes(); a.host.ShmSize > most {
		a.add("shared memory bytes", positive(float64(most)), positive(float64(a.host.ShmSize)))
	}
	a.ulimits(defaults)
}

// ulimits passes over the engine's own defaults, which it reports among a container's. Distributions
// set nofile on the engine's command line, where it cannot be read.
func (a *attestation) ulimits(defaults daemonDefaults) {
	configured := map[string]bool{}
	var want []string
	for name, value := range a.want.Ulimits {
		if limit, err := units.ParseUlimit(name + "=" + ulimitText(value)); err == nil {
			configured[name], want = true, append(want, limit.String())
		}
	}
	a.addIfSet("ulimits", setOf(want), setOf(each(a.host.Ulimits, func(limit *container.Ulimit) string {
		if limit == nil || !configured[limit.Name] && (limit.Name == "nofile" || defaults.Ulimits[limit.Name] != nil) {
			return ""
		}
		return limit.String()
	})))
}

func ulimitText(value any) string {
	if pair, ok := value.(map[string]any); ok {
		return strings.Trim(scalar(pair["soft"])+":"+scalar(pair["hard"]), ":")
	}
	return scalar(value)
}

// scalar writes a config value that is a string or a number.
func scalar(value any) string {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v)
	case float64:
		return cmp.Or(positive(v), "0")
	}
	return ""
}

// byteLimit is 0 when unset and -1 when unlimited.
func byteLimit(value any) (limit int64, isSize bool) {
	if value == -1.0 || scalar(value) == "-1" {
		return -1, true
	}
	limit, err := units.RAMInBytes(cmp.Or(scalar(value), "0"))
	return limit, err == nil
}

// positive is empty for zero and below, which both mean no limit.
func positive(n float64) string {
	if n <= 0 {
		return ""
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}
