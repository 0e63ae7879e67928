package container

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
)

// fields sorts the JSON fields of one of the engine API's objects. A field in none of the three
// groups comes from a newer engine, and counts as drift unless it is empty.
type fields struct {
	compared string            // by a setting of their own
	unset    string            // OpenClaw never sets them, and no engine or image does
	ignored  map[string]string // with the reason
}

func hostConfigFields() fields {
	return fields{
		compared: `Binds Mounts Tmpfs ReadonlyRootfs NetworkMode Dns ExtraHosts CapAdd CapDrop SecurityOpt Runtime IpcMode
			CgroupnsMode Isolation RestartPolicy MaskedPaths ReadonlyPaths Init Memory MemorySwap NanoCpus PidsLimit
			Ulimits ShmSize DeviceRequests`,
		unset: `Privileged PidMode UTSMode UsernsMode Cgroup CgroupParent GroupAdd Sysctls Annotations Devices
			DeviceCgroupRules VolumeDriver VolumesFrom StorageOpt PortBindings PublishAllPorts Links DnsOptions
			DnsSearch OomScoreAdj OomKillDisable CpuShares CpuPeriod CpuQuota CpuRealtimePeriod CpuRealtimeRuntime
			CpusetCpus CpusetMems CpuCount CpuPercent KernelMemory KernelMemoryTCP MemoryReservation BlkioWeight
			BlkioWeightDevice BlkioDeviceReadBps BlkioDeviceWriteBps BlkioDeviceReadIOps BlkioDeviceWriteIOps
			IOMaximumIOps IOMaximumBandwidth`,
		ignored: map[string]string{
			"ContainerIDFile":  "only the client reads it",
			"ConsoleSize":      "the size of the client's terminal",
			"AutoRemove":       "grants nothing",
			"LogConfig":        "the engine's default is not known, and a worker's commands are not logged",
			"MemorySwappiness": "only tunes the use of the swap limit",
		},
	}
}

func configFields() fields {
	const name, streams, build = "only a name", "of use only to a client of the engine", "used only in builds"
	return fields{
		compared: "User Env Cmd Entrypoint Healthcheck Image Volumes WorkingDir",
		ignored: map[string]string{
			"Hostname": name, "Domainname": name,
			"AttachStdin": streams, "AttachStdout": streams, "AttachStderr": streams,
			"Tty": streams, "OpenStdin": streams, "StdinOnce": streams,
			"OnBuild": build, "Shell": build,
			"ArgsEscaped":     "only quoting, on Windows",
			"ExposedPorts":    "opens nothing unless ports are published",
			"NetworkDisabled": "only takes away",
			"MacAddress":      "some engines fill it in",
			"Labels":          "grant nothing; OpenClaw's own have their rules",
			"StopSignal":      "the engine kills after it anyway",
			"StopTimeout":     "some engines fill it in",
		},
	}
}

// mountFields are those of an entry in HostConfig.Mounts.
func mountFields() fields {
	return fields{
		compared: "Type Source Target ReadOnly",
		// A volume's options can hold a password, so all options are left to count as unknown.
		ignored: map[string]string{"Consistency": "only caching, on macOS"},
	}
}

func (a *attestation) rest() {
	open := a.live.details.open
	a.restOf("HostConfig.", hostConfigFields(), a.open)
	a.restOf("Config.", configFields(), open.Config)
	mounts, _ := open.HostConfig["Mounts"].([]any)
	for _, entry := range mounts {
		mount, _ := entry.(map[string]any)
		a.restOf("mount "+scalar(mount["Target"])+" ", mountFields(), mount)
	}
}

func (a *attestation) restOf(prefix string, known fields, object map[string]any) {
	compared, unset := strings.Fields(known.compared), strings.Fields(known.unset)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		value := object[name]
		switch {
		case isZero(value) || known.ignored[name] != "" || slices.Contains(compared, name):
		case slices.Contains(unset, name):
			text, _ := json.Marshal(value, lenient.JSON)
			a.add(prefix+name, "", string(text))
		case !isZeroStruct(value):
			a.add(prefix+name, "", "set") // its value could be a secret
		}
	}
}

func isZero(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return value == nil || value == false || value == "" || value == 0.0
}

func isZeroStruct(value any) bool {
	object, ok := value.(map[string]any)
	for _, member := range object {
		ok = ok && isZero(member)
	}
	return ok
}
