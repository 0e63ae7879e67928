package container

import (
	"cmp"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func (a *attestation) privileges() {
	host := a.host
	a.add("read-only root", strconv.FormatBool(a.want.ReadOnlyRoot), strconv.FormatBool(host.ReadonlyRootfs))
	a.add("dropped capabilities", setOf(capabilities(a.want.CapDrop)), setOf(capabilities(host.CapDrop)))
	a.add("added capabilities", "", setOf(a.live.CapAdd))
	a.add("security options", setOf(a.securityOptions()), setOf(each(host.SecurityOpt, securityOption)))
	a.addIfDiffers("runtime", a.engine.DefaultRuntime, cmp.Or(host.Runtime, a.engine.DefaultRuntime))

	// Engines default to either of these, and both give the container a namespace of its own.
	if ipc := host.IpcMode; !ipc.IsEmpty() && !ipc.IsPrivate() && !ipc.IsShareable() {
		a.add("IPC namespace", "private", string(ipc))
	}
	// Under cgroup v1 the host's namespace is the default.
	if host.CgroupnsMode.IsHost() && slices.Contains(a.engine.SecurityOptions, "name=cgroupns") {
		a.add("cgroup namespace", "private", "host")
	}
	a.addIfDiffers("isolation", "default", cmp.Or(string(host.Isolation), "default"))
	a.addIfDiffers("restart policy", "no", cmp.Or(string(host.RestartPolicy.Name), "no"))

	// Every engine since 19.03 covers these. Newer ones add more, and null stands for the default.
	a.addIfSet("unmasked paths", "", lacking(host.MaskedPaths,
		"/proc/acpi", "/proc/asound", "/proc/kcore", "/proc/keys", "/proc/latency_stats", "/proc/sched_debug",
		"/proc/scsi", "/proc/timer_list", "/proc/timer_stats", "/sys/firmware"))
	a.addIfSet("writable kernel paths", "", lacking(host.ReadonlyPaths,
		"/proc/bus", "/proc/fs", "/proc/irq", "/proc/sys", "/proc/sysrq-trigger"))
}

func lacking(paths []string, needed ...string) string {
	if paths == nil {
		return ""
	}
	return setOf(slices.DeleteFunc(needed, func(path string) bool { return slices.Contains(paths, path) }))
}

func capabilities(names []string) []string {
	all := each(names, func(name string) string {
		return strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(name)), "CAP_")
	})
	if slices.Contains(all, "ALL") {
		return []string{"ALL"}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (a *attestation) securityOptions() []string {
	options := []string{"no-new-privileges"}
	if profile := valueOf(a.want.ApparmorProfile); profile != "" {
		options = append(options, "apparmor="+profile)
	}
	switch profile := valueOf(a.want.SeccompProfile); profile {
	case "":
	case "builtin", "unconfined":
		options = append(options, "seccomp="+profile)
	default:
		// Podman keeps only the file's name.
		if a.podman != nil {
			return append(options, "seccomp="+profile)
		}
		// The docker CLI sends the file's content, which OpenClaw's hash does not cover.
		if !filepath.IsAbs(profile) {
			profile = filepath.Join(a.expected.plan.spec.State.WorkDir, profile)
		}
		text, err := os.ReadFile(profile)
		if err != nil {
			return append(options, "seccomp from "+profile+", which cannot be read")
		}
		options = append(options, securityOption("seccomp="+string(text)))
	}
	return options
}

func securityOption(option string) string {
	at := strings.IndexAny(option, "=:")
	if at < 0 {
		return option
	}
	name, value := option[:at], option[at+1:]
	profile := jsontext.Value(value)
	switch {
	case name == "no-new-privileges" && value == "true":
		return name
	case name == "seccomp" && profile.Compact() == nil:
		value = "sha256:" + digest(string(profile))
	}
	return name + "=" + value
}

// network takes the engine's container ids by name.
func (a *attestation) network(ids map[string]string) {
	normal := func(mode string) string {
		if name, joins := strings.CutPrefix(mode, "container:"); joins {
			return "container:" + cmp.Or(ids[name], name)
		}
		if mode == "" || mode == "default" {
			return "bridge"
		}
		return mode
	}
	want := normal(a.want.Network)
	mode := normal(string(a.host.NetworkMode))
	a.add("network", want, mode)

	// "docker network connect" leaves the mode as it was. A config may name its network by id.
	attached := a.networks
	further := slices.DeleteFunc(slices.Collect(maps.Keys(attached)), func(name string) bool {
		byID := len(want) >= 12 && strings.HasPrefix(valueOf(attached[name]).NetworkID, want)
		return byID || normal(name) == want || normal(name) == mode
	})
	a.addIfSet("further networks", "", setOf(further))

	servers := func(list []string) string { return strings.Join(each(list, address), ", ") }
	a.addIfSet("DNS servers", servers(a.want.DNS), servers(a.host.DNS))
	a.addIfSet("extra hosts", setOf(each(a.want.ExtraHosts, extraHost)), setOf(each(a.host.ExtraHosts, extraHost)))
}

// address spells an IP address in one way, as newer clients do before they send it. Other text stays.
func address(text string) string {
	text = strings.TrimSpace(text)
	if ip, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")); err == nil {
		return ip.Unmap().String()
	}
	return text
}

// extraHost reads name=address and name:address.
func extraHost(entry string) string {
	name, ip, found := strings.Cut(entry, "=")
	if !found {
		name, ip, found = strings.Cut(entry, ":")
	}
	if !found {
		return strings.TrimSpace(entry)
	}
	return strings.TrimSpace(name) + ":" + address(ip)
}
