package remit.access_test

test_file_tools if {
	paths(["read"], {"sandbox": {"mode": "off"}}, {}) == {"read / no sandbox"}
	paths(["read", "write"], on_host, {}) == set()
	paths(["exec"], on_host, {}) == {"write / no sandbox"}
	paths(["exec"], object.union(on_host, {"execDenied": true}), {}) == set()
	paths(["write"], object.union(on_host, {"cwd": elsewhere}), {}) == {"write /srv/x cwd"}
	paths(["read", "sessions_spawn"], on_host, {}) == {"read / sessions_spawn in another folder"}
	paths(["read", "sessions_spawn"], {}, {}) == set()
}

test_ways_out_of_a_sandbox if {
	paths(["exec"], {"sandbox": {"elevatedGlobal": "on"}}, {}) == {"write / elevated commands"}
	paths(["read"], {"sandbox": {"elevatedGlobal": "on"}}, {}) == set()
	paths(["exec"], {"sandbox": {"execHost": "gateway"}}, {}) == {"write / host commands"}
	paths(["exec"], {"sandbox": {"execHost": "gateway"}, "execDenied": true}, {}) == set()
	paths(["nodes"], {}, {}) == {"write / host tools"}
	paths(["plugins"], {}, {}) == {"write / host tools"}
	paths(["browser"], {"sandbox": {"hostBrowser": true}}, {}) == {"write / the host's browser (upper bound)"}
	paths(["memory-core"], {"memory": [elsewhere]}, {}) == {"read /srv/x memory"}
	paths(["read"], {}, {"gateway": {"skills": [elsewhere]}}) == {"read /srv/x skills"}
	paths(["automations"], {}, {}) == {"write / scheduled commands"}
	paths(["automations"], {}, {"gateway": {"triggers": false}}) == set()
}

test_what_cannot_be_told_is_an_upper_bound if {
	files := {"kind": "MCP server", "name": "files", "tools": ["files__*"], "onHost": true}
	paths(["bundle-mcp"], {}, {"gateway": {"providers": [files]}}) == {"write / MCP server files (upper bound)"}
	paths(["files__a"], {}, {"gateway": {"providers": [object.union(files, {"onHost": false})]}}) == set()
	paths(["*t"], {}, {"gateway": {"providers": [files]}}) == {"write / MCP server files (upper bound)"}
	paths(["tt*"], {}, {"gateway": {"providers": [files]}}) == set()
	paths(["lobster", "tt*"], {}, {}) == {"write / tool lobster (upper bound)"}
	paths(["read"], {"runtimes": [{"id": "acp"}, {"id": "codex"}]}, {}) == {"write / runtime acp (upper bound)"}
	paths(["read"], {"runtimes": [{"id": "code-mode"}]}, {}) == {"write / Code Mode in Node (upper bound)"}
	paths(["sessions_spawn"], {"subagentRuntimes": [{"id": "acp"}]}, {}) == {"write / runtime acp (upper bound)"}
	paths(["read"], {"subagentRuntimes": [{"id": "acp"}]}, {}) == set()
}

test_media_tools_read_only_the_media_roots if {
	paths(["pdf"], {"sandbox": {"mode": "off"}}, {}) == {"read /s/media media tools"}
	paths(["pdf"], on_host, {}) == {"read /s/media media tools (upper bound)"}
	paths(["pdf", "exec"], on_host, {}) == {"write / no sandbox"}
	paths(["pdf"], {}, {}) == set()
}
