package gateway

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Entrances says how a program on the Gateway's machine could get in. It holds no secret.
type Entrances struct {
	// Open is true if the Gateway asks for no credential.
	Open bool
	// Proxy and Tailscale are true if it believes the headers that such a program can send.
	Proxy, Tailscale bool
	// SecretFiles have its token or password, and the sandboxes of SecretAgents have that in a variable.
	SecretFiles, SecretAgents []string
}

// LocalEntrances reads them off the config, which must have loaded. It dials nothing.
func LocalEntrances(inst *openclaw.Installation) Entrances {
	c := settings{inst.Config, inst.State}
	block := c.Root.Get("gateway")
	if block.Get("mode").Text() == "remote" {
		return Entrances{}
	}
	auth := block.Get("auth")
	mode := auth.Get("mode").Text()
	if mode == "none" {
		return Entrances{Open: true}
	}
	var found Entrances
	kind, secret, err := c.credential()
	if mode == "trusted-proxy" {
		found.Proxy = auth.Get("trustedProxy", "allowLoopback").Plain() == true && c.trustsLoopback()
	} else if block.Get("tailscale", "mode").Text() == "serve" {
		allowed, written := auth.Get("allowTailscale").Plain().(bool)
		found.Tailscale = allowed || !written && mode != "password" && kind != "password"
	}
	if err == nil {
		found.SecretFiles, found.SecretAgents = c.filesWith(secret, auth.Get(kind)), c.agentsWith(secret)
	}
	return found
}

func (c settings) trustsLoopback() bool {
	var proxies []string
	if c.Decode(&proxies, "gateway", "trustedProxies") != nil {
		return true
	}
	return slices.ContainsFunc(proxies, func(proxy string) bool {
		written, _, _ := strings.Cut(strings.TrimSpace(proxy), "/")
		address, _ := netip.ParseAddr(written) // one that is none is no loopback address
		block, _ := netip.ParsePrefix(strings.TrimSpace(proxy))
		return address.IsLoopback() || slices.ContainsFunc(loopbackAddresses, block.Contains)
	})
}

var loopbackAddresses = []netip.Addr{
	netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("::ffff:127.0.0.1"), netip.IPv6Loopback(),
}

// filesWith looks in the files from which OpenClaw could take the secret, and in its copy of the config.
func (c settings) filesWith(secret string, written *configdoc.Node) (files []string) {
	candidates := append(slices.Clone(c.Files), c.state.ConfigPath+".bak")
	providers := c.Root.Get("secrets", "providers")
	for _, name := range providers.Keys() {
		if path := providers.Get(name, "path").Text(); path != "" {
			candidates = append(candidates, c.state.Resolve(path))
		}
	}
	for _, path := range candidates {
		text, _ := lenient.ReadText(path, configdoc.MaxBytes) // what the Gateway's user cannot read, no agent can
		if strings.Contains(text, secret) {
			files = append(files, path)
		}
	}
	if written.Get("source").Text() == "store" {
		files = append(files, c.state.Path(statedir.SharedDB))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (c settings) agentsWith(secret string) (ids []string) {
	for _, agent := range c.Roster {
		for _, value := range agent.Sandbox.Docker.Env {
			if strings.Contains(value, secret) {
				ids = append(ids, agent.ID)
				break
			}
		}
	}
	return ids
}
