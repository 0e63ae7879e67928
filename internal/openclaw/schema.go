package openclaw

import (
	"maps"
	"regexp"
	"strings"
)

// configSchema holds OpenClaw's rules for the keys that touch the gate, and for no others.
func configSchema() rule {
	sandbox := sandboxSchema()
	model := when[*object](open(fields{"primary": text}), text)
	agent := open(fields{
		"id": text, "default": boolean, "workspace": text, "model": model, "sandbox": sandbox,
		"tools": toolsSchema(fields{"subagents": globalOnly, "sessions": globalOnly}),
	})
	return open(fields{
		"agents": all(open(fields{
			"ownership": oneOf("explicit"),
			"entries":   mapOf(agent),
			"list":      listOf(agent),
			"defaults": open(fields{
				"workspace": text, "model": model, "sandbox": sandbox,
				"subagents": open(fields{"maxSpawnDepth": integer(1, 5)}),
			}),
		}), rosterRules),
		"tools": toolsSchema(fields{
			"subagents": spelt(fields{"tools": toolPolicy(closed, nil)}),
			"sessions":  spelt(fields{"visibility": oneOf("self", "tree", "agent", "all")}),
		}),
		"session": open(fields{"store": text}),
		"env":     open(fields{"vars": mapOf(func(v *validator, n *node) { v.require(is[string](n), n, "must be a string") })}),
	})
}

func globalOnly(v *validator, n *node) {
	v.require(v.release.standIn, n, "belongs in the global tools block")
}

func toolsSchema(own fields) rule {
	profile := oneOf("minimal", "coding", "messaging", "full")
	maps.Copy(own, fields{
		"profile":    profile,
		"byProvider": mapOf(toolPolicy(closed, fields{"profile": profile})),
		"sandbox":    closed(fields{"tools": toolPolicy(closed, nil)}),
		"elevated":   closed(fields{"enabled": boolean, "allowFrom": anything}),
		"exec":       spelt(fields{"host": oneOf("auto", "sandbox", "gateway", "node")}),
		"fs":         closed(fields{"workspaceOnly": boolean}),
	})
	return toolPolicy(spelt, own)
}

func toolPolicy(kind func(fields) rule, more fields) rule {
	f := fields{"allow": listOf(text), "alsoAllow": listOf(text), "deny": listOf(text)}
	maps.Copy(f, more)
	return all(kind(f), func(v *validator, n *node) {
		v.require(len(n.get("allow").items()) == 0 || len(n.get("alsoAllow").items()) == 0, n.get("alsoAllow"),
			"cannot stand beside allow; move its entries into allow")
	})
}

func sandboxSchema() rule {
	texts, limit := listOf(text), integer(0, maxSafeInteger)
	docker := closed(fields{
		"image": text, "containerPrefix": text, "workdir": text, "user": text, "network": all(text, notHostNetwork),
		"readOnlyRoot": boolean, "tmpfs": texts, "capDrop": texts, "dns": texts, "extraHosts": texts,
		"env":          mapOf(all(text, containerVariable)),
		"binds":        listOf(all(text, absoluteBind)),
		"setupCommand": when[[]*node](texts, text),
		"pidsLimit":    integer(1, maxSafeInteger),
		"memory":       textOrNumber, "memorySwap": textOrNumber, "cpus": positive, "gpus": filledText,
		"ulimits":        mapOf(when[*object](closed(fields{"soft": limit, "hard": limit}), textOrNumber)),
		"seccompProfile": all(text, confining), "apparmorProfile": all(text, confining),

		allowReservedTargets: boolean, allowExternalBinds: boolean, allowNamespaceJoin: boolean,
	})
	return all(closed(fields{
		"mode":                   oneOf("off", "non-main", "all"),
		"backend":                filledText,
		"scope":                  oneOf("session", "agent", "shared"),
		"workspaceAccess":        oneOf("none", "ro", "rw"),
		"workspaceRoot":          text,
		"sessionToolsVisibility": oneOf("spawned", "all"),
		"docker":                 docker,
		"browser":                spelt(fields{"allowHostControl": boolean, "network": notHostNetwork}),
		"ssh":                    anything,
		"prune":                  anything,
	}), noNamespaceJoin)
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func notHostNetwork(v *validator, n *node) {
	v.require(fold(n.text()) != "host", n, "must not be the host's network; use none or bridge")
}

func noNamespaceJoin(v *validator, sandbox *node) {
	permitted := valueOr(sandbox.get("docker", allowNamespaceJoin), false)
	for _, network := range []*node{sandbox.get("docker", "network"), sandbox.get("browser", "network")} {
		v.require(permitted || !strings.HasPrefix(fold(network.text()), "container:"), network,
			"must not be another container's network; use none or bridge")
	}
}

func confining(v *validator, n *node) {
	v.require(fold(n.text()) != "unconfined", n, "must not be unconfined; name a profile or leave it out")
}

var (
	absoluteSource = regexp.MustCompile(`^\s*(/|[A-Za-z]:[\\/]|\\\\\?\\[A-Za-z]:[\\/])`)
	portableName   = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func absoluteBind(v *validator, n *node) {
	v.require(!is[string](n) || absoluteSource.MatchString(n.text()), n, "must start with an absolute host path")
}

func containerVariable(v *validator, n *node) {
	if name, _ := n.step.(string); v.release.portableEnv {
		v.require(portableName.MatchString(name), n, "needs a name of letters, digits and _ that does not start with a digit")
		v.require(!strings.ContainsAny(n.text(), "\r\n\x00"), n, "must be one line of text")
	}
}
