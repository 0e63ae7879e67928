package remit.lib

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
