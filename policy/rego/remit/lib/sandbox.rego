package remit.lib

# The exec hosts that keep a command in the sandbox.
sandbox_hosts := {"auto", "sandbox"}

elevated(sandbox) if {
	not sandbox.elevatedGlobal in {"off", "unset"}
	sandbox.elevatedAgent != "off"
}

# Unless it is turned off, elevation is open to the senders that the config lists for these channels.
elevated_for_senders(sandbox, channels) if {
	sandbox.elevatedGlobal == "unset"
	sandbox.elevatedAgent != "off"
	channels != []
}

# Which of OpenClaw's own mount points a bind would cover.
reserved_target(bind) := reserved if {
	some reserved in ["/workspace", "/agent"]
	within(reserved, bind.target)
}

# Says how a container differs from its configuration, if it does.
drift(settings) := concat("; ", differences) if {
	differences := [sprintf("%s is %s, expected %s", [setting.name, setting.live, setting.expected]) |
		some setting in settings
		setting.live != setting.expected
	]
	differences != []
}

# The runtimes that send a sandboxed session's tools through the sandbox.
confining_runtimes := {"openclaw", "codex", "copilot"}
