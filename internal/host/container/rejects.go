package container

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/docker/cli/opts"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/system"
	"github.com/docker/go-units"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
)

const (
	// leastMemory and leastCPUs are the lowest limits that Docker accepts.
	leastMemory = 6 << 20
	leastCPUs   = 0.01
	// leastProcesses are the container's init, its sleep and one command.
	leastProcesses  = 3
	maxProfileBytes = 4 << 20
)

// installsPackages matches a script whose success depends on a system package being installed.
var installsPackages = regexp.MustCompile(`^([^;|\n#]*&&)?\s*(\w+=\S+ +|sudo +)*` +
	`(apt-get|apt|apk|dnf|yum) +(-\S+ +)*(install|add) [^;|\n]*$`)

// Rejection is a setting with which no container would start. It is zero if none is known.
type Rejection struct {
	Key string // below sandbox.docker
	Why string
}

// Rejects looks for such a setting without making a container. The engine's client runs in workDir, which is empty
// if the client sees other files than remit does.
func (e *Engine) Rejects(ctx context.Context, want config.Docker, workDir string) (Rejection, error) {
	noNetwork, err := e.missingNetwork(ctx, want.Network)
	if err != nil {
		return Rejection{}, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.describeOnce(ctx); err != nil {
		return Rejection{}, err
	}
	found := cmp.Or(noNetwork, malformed(want), failingSetup(want))
	if e.backend != Podman {
		found = cmp.Or(found, beyondDocker(want, *e.info))
	}
	if workDir != "" {
		found = cmp.Or(found, unreadableSeccomp(valueOf(want.SeccompProfile), workDir), e.missingGPUs(want))
	}
	return found, nil
}

func (e *Engine) missingNetwork(ctx context.Context, name string) (found Rejection, err error) {
	kind, other, _ := strings.Cut(name, ":")
	switch {
	case slices.Contains([]string{"", "none", "default", "bridge", "host"}, name),
		e.backend == Podman && slices.Contains([]string{"bridge", "private", "pasta", "slirp4netns", "ns"}, kind):
		return found, nil
	case kind == "container":
		live, err := e.Find(ctx, other)
		if err != nil || live != nil && live.Running {
			return found, err
		}
		return Rejection{"network", "no container named " + other + " is running"}, nil
	}
	var option opts.NetworkOpt
	if option.Set(name) == nil {
		name = option.NetworkMode()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	err = e.ask(ctx, func(ctx context.Context) error {
		// Any other failure says nothing, since proxies of the socket often withhold the networks.
		if _, err := e.client.NetworkInspect(ctx, name, network.InspectOptions{}); errdefs.IsNotFound(err) {
			found = Rejection{"network", "the engine has no network " + name}
		}
		return ctx.Err()
	})
	return found, err
}

// malformed finds what the engine's client cannot parse.
func malformed(want config.Docker) Rejection {
	for _, server := range want.DNS {
		if _, err := netip.ParseAddr(address(server)); err != nil && address(server) != "" && server != "none" {
			return Rejection{"dns", server + " is no IP address"}
		}
	}
	for _, host := range want.ExtraHosts {
		if _, err := opts.ValidateExtraHost(host); err != nil && strings.TrimSpace(host) != "" {
			return Rejection{"extraHosts", host + " is not a name and an IP address"}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(want.Ulimits)) {
		text := ulimitText(want.Ulimits[name])
		if _, err := units.ParseUlimit(name + "=" + text); err != nil && text != "" {
			return Rejection{"ulimits", err.Error()}
		}
	}
	for _, entry := range want.Tmpfs {
		if target, _, _ := strings.Cut(entry, ":"); !path.IsAbs(target) {
			return Rejection{"tmpfs", target + " is no absolute path"}
		}
	}
	_, memoryIsSize := byteLimit(want.Memory)
	_, swapIsSize := byteLimit(want.MemorySwap)
	switch processes := valueOf(want.PidsLimit); {
	case !memoryIsSize:
		return Rejection{"memory", scalar(want.Memory) + " is no size"}
	case !swapIsSize:
		return Rejection{"memorySwap", scalar(want.MemorySwap) + " is no size"}
	case processes > 0 && processes < leastProcesses:
		return Rejection{"pidsLimit", "it leaves no process for a command"}
	case want.Workdir != "" && !path.IsAbs(want.Workdir):
		return Rejection{"workdir", want.Workdir + " is no absolute path"}
	}
	return Rejection{}
}

func failingSetup(want config.Docker) Rejection {
	script := strings.TrimSpace(valueOf(want.SetupCommand))
	if installsPackages.MatchString(script) && (want.Network == "none" || want.ReadOnlyRoot) {
		return Rejection{"setupCommand", "it installs packages, which needs a network and a writable root"}
	}
	return Rejection{}
}

// beyondDocker finds a limit that Docker refuses. It discards one that its kernel lacks.
func beyondDocker(want config.Docker, info system.Info) Rejection {
	cpus := valueOf(want.CPUs)
	memory, _ := byteLimit(want.Memory)
	swap, _ := byteLimit(want.MemorySwap)
	switch {
	case cpus > 0 && info.NCPU > 0 && (cpus < leastCPUs || cpus > float64(info.NCPU)):
		return Rejection{"cpus", fmt.Sprintf("the engine allows from %v to %d", leastCPUs, info.NCPU)}
	case cpus > 0 && info.NCPU > 0 && !info.CPUCfsQuota:
		return Rejection{"cpus", "the engine cannot limit CPUs"}
	case memory > 0 && memory < leastMemory:
		return Rejection{"memory", "the engine allows no less than 6 MB"}
	case swap > 0 && (memory == 0 || swap < memory && info.MemoryLimit && info.SwapLimit):
		return Rejection{"memorySwap", "it needs a memory limit that is no larger"}
	}
	return Rejection{}
}

func unreadableSeccomp(profile, workDir string) Rejection {
	if slices.Contains([]string{"", "builtin", "unconfined"}, profile) {
		return Rejection{}
	}
	if !filepath.IsAbs(profile) {
		profile = filepath.Join(workDir, profile)
	}
	text, err := lenient.ReadText(profile, maxProfileBytes)
	if err != nil {
		return Rejection{"seccompProfile", profile + " cannot be read"}
	}
	if value := jsontext.Value(text); value.Kind() != '{' || !value.IsValid(jsontext.AllowDuplicateNames(true)) {
		return Rejection{"seccompProfile", profile + " is no JSON object"}
	}
	return Rejection{}
}

// missingGPUs knows only an engine on this machine. The caller holds the lock.
func (e *Engine) missingGPUs(want config.Docker) Rejection {
	host, _ := os.Hostname() // without it the engine counts as remote
	if strings.TrimSpace(valueOf(want.GPUs)) == "" || e.backend == Podman || e.info.Name != host {
		return Rejection{}
	}
	for _, vendor := range []string{"nvidia", "amd"} {
		_, registered := e.info.Runtimes[vendor]
		if _, err := exec.LookPath(vendor + "-ctk"); registered || err == nil {
			return Rejection{}
		}
	}
	return Rejection{"gpus", "the engine has no container toolkit for a GPU"}
}
