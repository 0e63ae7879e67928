package openclaw

import (
	"maps"
	"regexp"
	"strings"
)

// configSchema holds OpenClaw's rules for the values that touch the gate, and for no others.
func configSchema() rule {
	sandbox := sandboxSchema()
	model := when[*object](objectOf(fields{"primary": text}), text)
	agent := objectOf(fields{
		"id": text, "default": boolean, "workspace": text, "model": model, "sandbox": sandbox,
		"tools": toolsSchema(fields{}),
	})
	return objectOf(fields{
		"agents": all(objectOf(fields{
			"ownership": oneOf("explicit"),
			"entries":   mapOf(agent),
			"list":      listOf(agent),
			"defaults": objectOf(fields{
				"workspace": text, "model": model, "sandbox": sandbox,
				"subagents": objectOf(fields{"maxSpawnDepth": integer(1, 5)}),
			}),
		}), rosterRules),
		"tools": toolsSchema(fields{
			"subagents": objectOf(fields{"tools": toolPolicy(nil)}),
			"sessions":  objectOf(fields{"visibility": oneOf("self", "tree", "agent", "all")}),
		}),
		"session": objectOf(fields{"store": text}),
		"env": objectOf(fields{
			"vars": mapOf(func(v *validator, n *node) { v.require(is[string](n), n, "must be a string") }),
		}),
	})
}

func toolsSchema(own fields) rule {
	profile := oneOf("minimal", "coding", "messaging", "full")
	maps.Copy(own, fields{
		"profile":    profile,
		"codeMode":   codeModeSetting,
		"byProvider": mapOf(toolPolicy(fields{"profile": profile})),
		"sandbox":    objectOf(fields{"tools": toolPolicy(nil)}),
		"elevated":   objectOf(fields{"enabled": boolean}),
		"exec":       objectOf(fields{"host": oneOf("auto", "sandbox", "gateway", "node")}),
		"fs":         objectOf(fields{"workspaceOnly": boolean}),
	})
	return toolPolicy(own)
}

func toolPolicy(more fields) rule {
	f := fields{"allow": listOf(text), "alsoAllow": listOf(text), "deny": listOf(text)}
	maps.Copy(f, more)
	return all(objectOf(f), func(v *validator, n *node) {
		v.require(len(n.get("allow").items()) == 0 || len(n.get("alsoAllow").items()) == 0, n.get("alsoAllow"),
			"cannot stand beside allow; move its entries into allow")
	})
}

func sandboxSchema() rule {
	texts, limit := listOf(text), integer(0, maxSafeInteger)
	docker := objectOf(fields{
		"image": text, "containerPrefix": text, "workdir": text, "user": text, "network": all(text, notHostNetwork),
		"readOnlyRoot": boolean, "tmpfs": texts, "capDrop": texts, "dns": texts, "extraHosts": texts,
		"env":          mapOf(all(text, containerVariable)),
		"binds":        listOf(all(text, absoluteBind)),
		"setupCommand": when[[]*node](texts, text),
		"pidsLimit":    integer(1, maxSafeInteger),
		"memory":       textOrNumber, "memorySwap": textOrNumber, "cpus": positive, "gpus": filledText,
		"ulimits":        mapOf(when[*object](objectOf(fields{"soft": limit, "hard": limit}), textOrNumber)),
		"seccompProfile": all(text, confining), "apparmorProfile": all(text, confining),

		allowReservedTargets: boolean, allowExternalBinds: boolean, allowNamespaceJoin: boolean,
	})
	return all(objectOf(fields{
		"mode":                   oneOf("off", "non-main", "all"),
		"backend":                filledText,
		"scope":                  oneOf("session", "agent", "shared"),
		"workspaceAccess":        oneOf("none", "ro", "rw"),
		"workspaceRoot":          text,
		"sessionToolsVisibility": oneOf("spawned", "all"),
		"docker":                 docker,
		"browser":                objectOf(fields{"allowHostControl": boolean, "network": notHostNetwork}),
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
	if name, _ := n.step.(string); v.release.PortableEnv {
		v.require(portableName.MatchString(name), n, "needs a name of letters, digits and _ that does not start with a digit")
		v.require(!strings.ContainsAny(n.text(), "\r\n\x00"), n, "must be one line of text")
	}
}
