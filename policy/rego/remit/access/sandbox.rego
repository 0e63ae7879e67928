# What an agent's sandbox settings keep inside, and what they let out.
package remit.access

# Under mode non-main, only the main session is outside the sandbox.
sandboxes_workers(sandbox) if sandbox.mode in {"all", "non-main"}

sandboxes_main(sandbox) if sandbox.mode == "all"

# An empty exec host is that of a session which overrides none.
exec_stays_inside(host) if host in {"auto", "sandbox"}

exec_leaves(host) if {
	host != ""
	not exec_stays_inside(host)
}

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

# These runtimes send a sandboxed session's tools through the sandbox.
confining(runtime) if runtime.id in {"openclaw", "codex", "copilot"}

# Why OpenClaw starts no restricted card under these settings.
sandbox_obstacles(sandbox) := union({
	{"no_sandbox" | not sandboxes_workers(sandbox)},
	{"elevated" | elevated(sandbox)},
	{"exec_host" | not exec_stays_inside(sandbox.execHost)},
})

# A sandbox mounts its agent's workspace, so its worker can be given no other folder. An empty one is none.
fits_sandbox(folder, workspace) if folder in {"", workspace}

workers_on_kernel(sandbox) if {
	sandboxes_workers(sandbox)
	on_kernel(sandbox)
}
