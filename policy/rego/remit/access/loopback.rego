# A sandbox on the back end remit has the host's network or none. With it, a command reaches the host's own services.
package remit.access

# What each kind of service is, and what closes it.
service_kinds := {
	"open_gateway": {
		"what": "the Gateway, which has no authentication",
		"fix": "Set `gateway.auth.mode` to `token`, and give it a token.",
	},
	"trusted_proxy": {
		"what": "the Gateway, which takes any local program for its trusted proxy",
		"fix": "Set `gateway.auth.trustedProxy.allowLoopback` to false, or `gateway.auth.mode` to `token`.",
	},
	"tailscale": {
		"what": "the Gateway, which lets in whoever comes through Tailscale Serve",
		"fix": "Set `gateway.auth.allowTailscale` to false.",
	},
	"secret_file": {
		"what": "the Gateway, whose credential it may read in",
		"fix": "Take away the grant that gives that file, and replace the credential.",
	},
	"secret_variable": {
		"what": "the Gateway, whose credential is in a variable of its sandbox",
		"fix": "Take that variable out of `sandbox.docker.env`, and replace the credential.",
	},
	"engine": {
		"what": "the container engine, which asks for no certificate at",
		"fix": "Have the engine listen on its Unix socket alone, or ask for a client certificate.",
	},
	"browser": {
		"what": "the debugging port of the host's browser",
		"fix": "Set `browser.enabled` to false.",
	},
}

# The services through which a session's commands get the whole host, each as {what, fix}.
open_services(actor) := {{"what": what, "fix": words.fix} |
	networked(actor.agent)
	actor.sandboxed
	on_kernel(actor.agent.sandbox)
	has(actor, {"shell"})
	some service in input.gateway.services
	lets_in(service, actor.agent)
	words := service_kinds[service.kind]
	what := concat(" ", [part | some part in [words.what, service.address, service.file]; part != ""])
}

lets_in(service, _) if not service.kind in {"secret_file", "secret_variable"}

lets_in(service, agent) if service.agent == agent.id

lets_in(service, agent) if {
	service.kind == "secret_file"
	gives(as_walled(agent), service.file, false)
}

loopback_steps(actor) := {step("loopback", "gateway", sprintf("its network, to %s", [service.what]), service.fix, "") |
	some service in open_services(actor)
}
