package container

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
)

// respellPodman turns Podman's description of a container into the one that Docker would give, so
// that one comparison serves both. It works on copies, and drops only what Podman adds by itself.
func (a *attestation) respellPodman(env map[string]string) {
	// A file that cannot be used lets nothing pass as a default.
	defaults, _ := readPodmanConfig(env)
	a.host, a.config, a.open = new(*a.host), new(*a.config), maps.Clone(a.open)
	a.host.Runtime = a.podman.OCIRuntime
	a.podmanUser()
	a.podmanCapabilities()
	a.podmanEnvironment(defaults.Containers.Env)
	a.podmanLimits(defaults)
	a.podmanNetwork()
	// Podman lists the volumes that an image asks for among the binds, under random names.
	a.host.Binds = slices.DeleteFunc(slices.Clone(a.host.Binds), regexp.MustCompile(`^[0-9a-f]{64}:`).MatchString)

	for field, own := range map[string][]any{
		"PidMode": {"private"}, "UTSMode": {"private"}, "CgroupParent": {"user.slice", "machine.slice"},
	} {
		if slices.Contains(own, a.open[field]) {
			delete(a.open, field)
		}
	}
	// These repeat other settings. Any further one can instruct the runtime.
	own := regexp.MustCompile(`^(io\.(container\.manager$|podman\.annotations\.|kubernetes\.cri-o\.(Created|TTY)$)|` +
		`org\.(opencontainers\.image\.|systemd\.property\.(KillSignal|TimeoutStopUSec)$))`)
	delete(a.open, "Annotations")
	a.addIfSet("annotations", "", setOf(slices.DeleteFunc(slices.Collect(maps.Keys(a.host.Annotations)), own.MatchString)))

	a.addIfSet("pod", "", a.podman.Pod)
	a.addIfSet("root file system", "", a.podman.Rootfs)
	a.addIfSet("secrets", "", setOf(each(a.podman.Config.Secrets, func(s struct{ Name string }) string { return s.Name })))
	a.addIfSet("cgroup settings", "", setOf(slices.Collect(maps.Keys(a.podman.HostConfig.CgroupConf))))
	a.addIfSet("further flags", "", setOf(a.furtherFlags()))
}

// podmanUser knows that OpenClaw has rootless Podman map the host's user to the container's.
func (a *attestation) podmanUser() {
	if !isRootless(a.engine) || !a.expected.plan.onPodman() {
		return
	}
	delete(a.open, "UsernsMode")
	ids := a.podman.HostConfig.IDMappings
	uid, gid := keptID(ids.UIDMap), keptID(ids.GIDMap)
	expected, live := "keep-id", "keep-id"
	switch user := strings.TrimSpace(a.expected.User()); {
	case uid == "":
		live = string(a.host.UsernsMode)
	case strings.Contains(user, ":"):
		expected, live = "keep-id as "+user, "keep-id as "+uid+":"+gid
	case user != "":
		expected, live = "keep-id as "+user, "keep-id as "+uid
	case a.config.User == uid+":"+gid && uid != "0":
		a.image.user = a.config.User
	}
	a.add("user namespace", expected, live)
}

// keptID is the id in the container that stands for the engine's user.
func keptID(ranges []string) string {
	for _, entry := range ranges {
		if id, isKept := strings.CutSuffix(entry, ":0:1"); isKept {
			return id
		}
	}
	return ""
}

// Podman reports as dropped only what its default set has and the container lacks.
func (a *attestation) podmanCapabilities() {
	held, want := capabilities(a.podman.BoundingCaps), capabilities(a.want.CapDrop)
	lacks := func(name string) bool { return !slices.Contains(held, name) && (name != "ALL" || len(held) == 0) }
	a.host.CapDrop = slices.Concat(a.host.CapDrop, slices.DeleteFunc(want, func(name string) bool { return !lacks(name) }))
}

func (a *attestation) podmanEnvironment(configured []any) {
	own := append(each(configured, scalar), "container=podman", "TERM=xterm", "HOSTNAME="+a.config.Hostname,
		"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
	// Unless it is given one, Podman takes the home from the image's list of users.
	if !slices.ContainsFunc(a.podman.Config.CreateCommand, regexp.MustCompile(`^(--env=|-e)?HOME(=|$)`).MatchString) {
		own = append(own, "HOME="+variables(a.config.Env)["HOME"])
	}
	want := a.wantedEnvironment()
	a.config.Env = slices.DeleteFunc(slices.Clone(a.config.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, wanted := want[name]
		return !wanted && slices.Contains(own, entry)
	})
}

func (a *attestation) podmanLimits(defaults podmanConfig) {
	host := a.host
	if isRootless(a.engine) && a.engine.CgroupVersion == "1" {
		// Podman discards every limit there, so no container could have one.
		a.engine.MemoryLimit, a.engine.PidsLimit, a.want.CPUs = false, false, nil
	}
	if a.engine.CgroupVersion == "2" {
		a.engine.SecurityOptions = append(slices.Clip(a.engine.SecurityOptions), "name=cgroupns")
	}
	if valueOf(a.want.PidsLimit) <= 0 && valueOf(host.PidsLimit) == defaults.Containers.PidsLimit {
		host.PidsLimit = nil
	}
	if host.NanoCPUs > 0 && host.CPUPeriod == 100_000 {
		// That is how Podman holds the number of CPUs, to five places.
		delete(a.open, "CpuPeriod")
		delete(a.open, "CpuQuota")
		if cpus := valueOf(a.want.CPUs); int64(cpus*100_000) == host.CPUQuota {
			a.want.CPUs = new(float64(host.NanoCPUs) / 1e9)
		}
	}
	// A rootless engine hands down its own score, and a higher one only has the container killed sooner.
	if host.OomScoreAdj > 0 {
		delete(a.open, "OomScoreAdj")
	}
	if a.want.GPUs != nil {
		// Podman turns the request into devices of its own choice; furtherFlags compares the request.
		delete(a.open, "Devices")
		a.gpus, a.want.GPUs = *a.want.GPUs, nil
	}

	own := variables(each(defaults.Containers.Ulimits, scalar), []string{"nproc"})
	host.Ulimits = nil
	for _, limit := range a.live.details.HostConfig.Ulimits {
		respelt := container.Ulimit{
			Name: strings.ToLower(strings.TrimPrefix(valueOf(limit).Name, "RLIMIT_")),
			Soft: valueOf(limit).Soft,
			Hard: valueOf(limit).Hard,
		}
		if _, isOwn := own[respelt.Name]; !isOwn || a.want.Ulimits[respelt.Name] != nil {
			host.Ulimits = append(host.Ulimits, &respelt)
		}
	}
}

// Podman calls every named network "bridge", and its default one "podman".
func (a *attestation) podmanNetwork() {
	want, _, _ := strings.Cut(a.want.Network, ":")
	mode := string(a.host.NetworkMode)
	attached := maps.Clone(a.networks)
	if network, ok := attached["podman"]; ok && want != "podman" {
		delete(attached, "podman")
		attached["bridge"] = network
	}
	_, joined := attached[want]
	unnamed := want == "" || want == "default" || want == "private"
	switch {
	case mode == "bridge" && joined:
		delete(attached, want)
		mode = a.want.Network
	case mode == want && mode != "bridge", unnamed && (mode == "pasta" || mode == "slirp4netns" || mode == "bridge"):
		delete(attached, mode)
		mode = a.want.Network
	case mode == "bridge" && len(attached) > 0:
		mode = slices.Min(slices.Collect(maps.Keys(attached)))
	}
	a.host.NetworkMode, a.networks = container.NetworkMode(cmp.Or(mode, "bridge")), attached
}

// podmanTmpfs gives a tmpfs's options with the ones that Podman adds, less those that grant nothing.
func podmanTmpfs(options string) string {
	list := strings.Split(options, ",")
	for _, grant := range []string{"suid", "dev"} {
		if !slices.Contains(list, grant) {
			list = append(list, "no"+grant)
		}
	}
	list = slices.DeleteFunc(list, func(option string) bool {
		return slices.Contains([]string{"", "rw", "rprivate", "tmpcopyup", "notmpcopyup"}, option)
	})
	return strings.ReplaceAll(setOf(list), " ", "")
}
