package facts

import (
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/gateway"
)

func someOnKernel(cfg *config.Config) bool {
	return cfg != nil && slices.ContainsFunc(cfg.Roster, config.Agent.OnKernel)
}

// LocalServices lists what gives the host to a program that has the host's network, as far as the config and the
// environment tell. It dials nothing, and is empty unless some agent is on the back end remit.
func (l *Look) LocalServices() (services []input.LocalService) {
	cfg := l.inst.Config
	if !someOnKernel(cfg) {
		return nil
	}
	add := func(offered bool, service input.LocalService) {
		if offered {
			services = append(services, service)
		}
	}
	entrances := gateway.LocalEntrances(l.inst)
	add(entrances.Open, input.LocalService{Kind: "open_gateway"})
	add(entrances.Proxy, input.LocalService{Kind: "trusted_proxy"})
	add(entrances.Tailscale, input.LocalService{Kind: "tailscale"})
	for _, file := range entrances.SecretFiles {
		add(true, input.LocalService{Kind: "secret_file", File: l.Canon(file)})
	}
	for _, agent := range entrances.SecretAgents {
		add(true, input.LocalService{Kind: "secret_variable", Agent: agent})
	}
	for _, backend := range []string{container.Docker, container.Podman} {
		address, local := localAddress(l.Containers.Engine(backend).OpenAddress())
		add(local, input.LocalService{Kind: "engine", Address: address})
	}
	add(hasDebuggedBrowser(cfg.Root.Get("browser")), input.LocalService{Kind: "browser"})
	return services
}

// hasDebuggedBrowser reports whether the config turns OpenClaw's own browser on, or names a local port of any.
// A config that is silent leaves it on too, but shows no sign that one is ever started.
func hasDebuggedBrowser(browser *configdoc.Node) bool {
	if enabled, written := browser.Get("enabled").Plain().(bool); written {
		return enabled
	}
	blocks := []*configdoc.Node{browser}
	for _, name := range browser.Get("profiles").Keys() {
		blocks = append(blocks, browser.Get("profiles", name))
	}
	return slices.ContainsFunc(blocks, func(block *configdoc.Node) bool {
		_, local := localAddress(block.Get("cdpUrl").Text())
		return local || block.Get("cdpPort").NumberOr(0) > 0
	})
}

// localAddress gives the host and port of a URL, and whether those are this machine's.
func localAddress(link string) (address string, local bool) {
	parsed, err := url.Parse(strings.TrimSpace(link))
	if err != nil || parsed.Host == "" {
		return "", false
	}
	host := strings.ToLower(parsed.Hostname())
	ip, err := netip.ParseAddr(host)
	if err != nil {
		own, _ := os.Hostname() // with none, only localhost is known to be this machine
		return parsed.Host, host == "localhost" || strings.EqualFold(host, own)
	}
	own, _ := net.InterfaceAddrs() // with none, only the loopback addresses are
	return parsed.Host, ip.IsLoopback() || ip.IsUnspecified() || slices.ContainsFunc(own, func(at net.Addr) bool {
		return strings.HasPrefix(at.String(), ip.String()+"/")
	})
}
