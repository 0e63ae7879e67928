package remit.access_test

stored(change) := {"sessions": [object.union(
	{
		"key": "k", "execHost": "", "execNode": "", "sandboxMode": "", "permission": "",
		"root": {"path": ""}, "runtimes": [],
	},
	change,
)]}

test_stored_sessions if {
	paths(["exec"], stored({"execHost": "sandbox"}), {}) == set()
	escaped := {"write / the overrides of session k"}
	paths(["exec"], stored({"execHost": "gateway"}), {}) == escaped
	paths(["exec"], stored({"execNode": "n"}), {}) == escaped
	paths(["write"], stored({"sandboxMode": "off"}), {}) == escaped
	paths(["write"], object.union(on_host, stored({"permission": "full"})), {}) == escaped
	paths(["read"], object.union(on_host, stored({"root": elsewhere})), {}) == {"read /srv/x the overrides of session k"}
	kept := object.union(stored({"sandboxMode": "off", "root": elsewhere}), {"workspaceOnly": true})
	paths(["read"], kept, {}) == {"read /srv/x the overrides of session k"}
	paths(["read"], stored({"runtimes": [{"id": "acp"}]}), {}) == {"write / runtime acp in session k (upper bound)"}
}

test_a_sessions_permission_lifts_the_refusal_of_commands if {
	refusing := object.union(on_host, {"execDenied": true})
	paths(["exec"], object.union(refusing, stored({"permission": "full"})), {}) == {"write / the overrides of session k"}
	paths(["exec"], object.union(refusing, stored({"permission": "read-only"})), {}) == set()
}
