package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configschema"
	"github.com/remit/remit/internal/openclaw/ident"
)

func (r resolver) sandbox(scope string) Sandbox {
	own, common := r.entry.Get("sandbox"), r.defaults.Get("sandbox")
	s := Sandbox{
		Mode:            r.setting("sandbox", "mode").TextOr("off"),
		Scope:           scope,
		WorkspaceAccess: r.setting("sandbox", "workspaceAccess").TextOr("none"),
		WorkspaceRoot:   r.state.Path("sandboxes"),
	}
	s.Backend = strings.TrimSpace(r.use(own.Get("backend")).Text())
	if s.Backend == "" {
		s.Backend = cmp.Or(strings.TrimSpace(r.use(common.Get("backend")).Text()), "docker")
	}
	if r.release.FoldsBackend {
		s.Backend = ident.Fold(s.Backend)
	}
	if root := r.setting("sandbox", "workspaceRoot"); root != nil {
		s.WorkspaceRoot = r.path(root.Text())
	}
	if s.Scope == "shared" {
		own = nil
	}
	s.HostBrowser =
		r.use(own.Get("browser", "allowHostControl"), common.Get("browser", "allowHostControl")).BoolOr(false)

	if r.use(own.Get("browser", "enabled"), common.Get("browser", "enabled")).BoolOr(false) {
		s.BrowserBinds = append(common.Get("browser", "binds").Texts(), own.Get("browser", "binds").Texts()...)
	}
	s.TmpfsConfigured = cmp.Or(own.Get("docker", "tmpfs"), common.Get("docker", "tmpfs")) != nil
	s.Docker = r.docker(own.Get("docker"), common.Get("docker"))
	return s
}

func (r resolver) docker(own, common *configdoc.Node) Docker {
	field := func(name string) *configdoc.Node { return r.use(own.Get(name), common.Get(name)) }
	list := func(name string, fallback ...string) []string {
		if n := field(name); n != nil {
			return n.Texts()
		}
		return fallback
	}
	d := Docker{
		Image:           field("image").TextOr("openclaw-sandbox:bookworm-slim"),
		ContainerPrefix: field("containerPrefix").TextOr("openclaw-sbx-"),
		Workdir:         field("workdir").TextOr("/workspace"),
		ReadOnlyRoot:    field("readOnlyRoot").BoolOr(true),
		Network:         field("network").TextOr("none"),
		CapDrop:         list("capDrop", "ALL"),
		Tmpfs:           list("tmpfs", "/tmp", "/var/tmp", "/run"),
		Env:             map[string]string{},
		User:            configdoc.Optional[string](field("user")),
		SetupCommand:    configdoc.Optional[string](field("setupCommand")),
		DNS:             list("dns"),
		ExtraHosts:      list("extraHosts"),
		SeccompProfile:  configdoc.Optional[string](field("seccompProfile")),
		ApparmorProfile: configdoc.Optional[string](field("apparmorProfile")),
		PidsLimit:       configdoc.Optional[float64](field("pidsLimit")),
		CPUs:            configdoc.Optional[float64](field("cpus")),
		Memory:          field("memory").Plain(),
		MemorySwap:      field("memorySwap").Plain(),

		AllowReservedTargets: configdoc.Optional[bool](field(configschema.AllowReservedTargets)),
		AllowExternalBinds:   configdoc.Optional[bool](field(configschema.AllowExternalBinds)),
		AllowNamespaceJoin:   configdoc.Optional[bool](field(configschema.AllowNamespaceJoin)),
	}
	if lines := list("setupCommand"); lines != nil {
		d.SetupCommand = new(strings.Join(lines, "\n"))
	}
	if gpus := strings.TrimSpace(field("gpus").Text()); gpus != "" {
		d.GPUs = &gpus
	}
	if binds := slices.Concat(r.use(common.Get("binds")).Texts(), r.use(own.Get("binds")).Texts()); len(binds) > 0 {
		d.Binds = binds
	}
	if common.Get("env") == nil {
		d.Env["LANG"] = "C.UTF-8"
	}
	for name, value := range r.byName(own.Get("env"), common.Get("env")) {
		d.Env[name] = value.Text()
	}
	if cmp.Or(own.Get("ulimits"), common.Get("ulimits")) != nil {
		d.Ulimits = map[string]any{}
		for name, value := range r.byName(own.Get("ulimits"), common.Get("ulimits")) {
			d.Ulimits[name] = value.Plain()
		}
	}
	return d
}

// byName lays the fields of own over those of common.
func (r resolver) byName(own, common *configdoc.Node) map[string]*configdoc.Node {
	merged := map[string]*configdoc.Node{}
	for _, name := range slices.Concat(own.Keys(), common.Keys()) {
		merged[name] = r.use(own.Get(name), common.Get(name))
	}
	return merged
}
