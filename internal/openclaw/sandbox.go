package openclaw

import (
	"cmp"
	"slices"
	"strings"
)

// The keys of sandbox.docker that lift a protection.
const (
	allowReservedTargets = "dangerouslyAllowReservedContainerTargets"
	allowExternalBinds   = "dangerouslyAllowExternalBindSources"
	allowNamespaceJoin   = "dangerouslyAllowContainerNamespaceJoin"
)

func (r resolver) sandbox(scope *node) Sandbox {
	own, common := r.entry.get("sandbox"), r.defaults.get("sandbox")
	s := Sandbox{
		Mode:            valueOr(r.setting("sandbox", "mode"), "off"),
		Scope:           valueOr(scope, "agent"),
		WorkspaceAccess: valueOr(r.setting("sandbox", "workspaceAccess"), "none"),
		WorkspaceRoot:   r.state.Path("sandboxes"),
	}
	s.Backend = strings.TrimSpace(r.use(own.get("backend")).text())
	if s.Backend == "" {
		s.Backend = cmp.Or(strings.TrimSpace(r.use(common.get("backend")).text()), "docker")
	}
	if r.release.FoldsBackend {
		s.Backend = fold(s.Backend)
	}
	if root := r.setting("sandbox", "workspaceRoot"); root != nil {
		s.WorkspaceRoot = r.path(root.text())
	}
	if s.Scope == "shared" {
		own = nil
	}
	s.HostBrowser = valueOr(
		r.use(own.get("browser", "allowHostControl"), common.get("browser", "allowHostControl")), false,
	)
	if valueOr(r.use(own.get("browser", "enabled"), common.get("browser", "enabled")), false) {
		s.BrowserBinds = append(common.get("browser", "binds").texts(), own.get("browser", "binds").texts()...)
	}
	s.TmpfsConfigured = cmp.Or(own.get("docker", "tmpfs"), common.get("docker", "tmpfs")) != nil
	s.Docker = r.docker(own.get("docker"), common.get("docker"))
	return s
}

func (r resolver) docker(own, common *node) Docker {
	field := func(name string) *node { return r.use(own.get(name), common.get(name)) }
	list := func(name string, fallback ...string) []string {
		if n := field(name); n != nil {
			return n.texts()
		}
		return fallback
	}
	d := Docker{
		Image:           valueOr(field("image"), "openclaw-sandbox:bookworm-slim"),
		ContainerPrefix: valueOr(field("containerPrefix"), "openclaw-sbx-"),
		Workdir:         valueOr(field("workdir"), "/workspace"),
		ReadOnlyRoot:    valueOr(field("readOnlyRoot"), true),
		Network:         valueOr(field("network"), "none"),
		CapDrop:         list("capDrop", "ALL"),
		Tmpfs:           list("tmpfs", "/tmp", "/var/tmp", "/run"),
		Env:             map[string]string{},
		User:            optional[string](field("user")),
		SetupCommand:    optional[string](field("setupCommand")),
		DNS:             list("dns"),
		ExtraHosts:      list("extraHosts"),
		SeccompProfile:  optional[string](field("seccompProfile")),
		ApparmorProfile: optional[string](field("apparmorProfile")),
		PidsLimit:       optional[float64](field("pidsLimit")),
		CPUs:            optional[float64](field("cpus")),
		Memory:          field("memory").plain(),
		MemorySwap:      field("memorySwap").plain(),

		AllowReservedTargets: optional[bool](field(allowReservedTargets)),
		AllowExternalBinds:   optional[bool](field(allowExternalBinds)),
		AllowNamespaceJoin:   optional[bool](field(allowNamespaceJoin)),
	}
	if lines := list("setupCommand"); lines != nil {
		d.SetupCommand = new(strings.Join(lines, "\n"))
	}
	if gpus := strings.TrimSpace(field("gpus").text()); gpus != "" {
		d.GPUs = &gpus
	}
	if binds := slices.Concat(r.use(common.get("binds")).texts(), r.use(own.get("binds")).texts()); len(binds) > 0 {
		d.Binds = binds
	}
	if common.get("env") == nil {
		d.Env["LANG"] = "C.UTF-8"
	}
	for name, value := range r.byName(own.get("env"), common.get("env")) {
		d.Env[name] = value.text()
	}
	if cmp.Or(own.get("ulimits"), common.get("ulimits")) != nil {
		d.Ulimits = map[string]any{}
		for name, value := range r.byName(own.get("ulimits"), common.get("ulimits")) {
			d.Ulimits[name] = value.plain()
		}
	}
	return d
}

// byName lays the fields of own over those of common.
func (r resolver) byName(own, common *node) map[string]*node {
	merged := map[string]*node{}
	for _, name := range slices.Concat(own.keys(), common.keys()) {
		merged[name] = r.use(own.get(name), common.get(name))
	}
	return merged
}
