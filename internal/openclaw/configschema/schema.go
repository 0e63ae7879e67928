package configschema

import (
	"maps"
	"regexp"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// configSchema holds OpenClaw's rules for the values that touch the gate, and for no others.
func configSchema() rule {
	sandbox := sandboxSchema()
	model := when(isObject, objectOf(fields{"primary": text}), text)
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
			"vars": mapOf(func(v *validator, n *configdoc.Node) { v.require(n.IsText(), n, "must be a string") }),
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
	return all(objectOf(f), func(v *validator, n *configdoc.Node) {
		v.require(len(n.Get("allow").Items()) == 0 || len(n.Get("alsoAllow").Items()) == 0, n.Get("alsoAllow"),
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
		"setupCommand": when(isList, texts, text),
		"pidsLimit":    integer(1, maxSafeInteger),
		"memory":       textOrNumber, "memorySwap": textOrNumber, "cpus": positive, "gpus": filledText,
		"ulimits":        mapOf(when(isObject, objectOf(fields{"soft": limit, "hard": limit}), textOrNumber)),
		"seccompProfile": all(text, confining), "apparmorProfile": all(text, confining),

		AllowReservedTargets: boolean, AllowExternalBinds: boolean, AllowNamespaceJoin: boolean,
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

func notHostNetwork(v *validator, n *configdoc.Node) {
	v.require(ident.Fold(n.Text()) != "host", n, "must not be the host's network; use none or bridge")
}

func noNamespaceJoin(v *validator, sandbox *configdoc.Node) {
	permitted := sandbox.Get("docker", AllowNamespaceJoin).BoolOr(false)
	for _, network := range []*configdoc.Node{sandbox.Get("docker", "network"), sandbox.Get("browser", "network")} {
		v.require(permitted || !strings.HasPrefix(ident.Fold(network.Text()), "container:"), network,
			"must not be another container's network; use none or bridge")
	}
}

func confining(v *validator, n *configdoc.Node) {
	v.require(ident.Fold(n.Text()) != "unconfined", n, "must not be unconfined; name a profile or leave it out")
}

var (
	absoluteSource = regexp.MustCompile(`^\s*(/|[A-Za-z]:[\\/]|\\\\\?\\[A-Za-z]:[\\/])`)
	portableName   = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func absoluteBind(v *validator, n *configdoc.Node) {
	v.require(!n.IsText() || absoluteSource.MatchString(n.Text()), n, "must start with an absolute host path")
}

func containerVariable(v *validator, n *configdoc.Node) {
	if v.release.PortableEnv {
		v.require(
			portableName.MatchString(n.Label()), n, "needs a name of letters, digits and _ that does not start with a digit",
		)
		v.require(!strings.ContainsAny(n.Text(), "\r\n\x00"), n, "must be one line of text")
	}
}

func codeModeSetting(v *validator, n *configdoc.Node) {
	if v.release.NodeCodeMode {
		enabled := when(isBool, boolean, func(v *validator, n *configdoc.Node) {
			v.require(n.Text() == "auto", n, `must be true, false or "auto"`)
		})
		when(isObject, objectOf(fields{"enabled": enabled, "executor": oneOf("node", "quickjs")}), enabled)(v, n)
	}
}

// The keys of sandbox.docker that lift a protection.
const (
	AllowReservedTargets = "dangerouslyAllowReservedContainerTargets"
	AllowExternalBinds   = "dangerouslyAllowExternalBindSources"
	AllowNamespaceJoin   = "dangerouslyAllowContainerNamespaceJoin"
)
