package remit.call_test

waiting := {"tool": "wait", "entry": {"runtime": "code-mode"}}

script := {"kind": "code_mode_exec"}

test_javascript_on_the_host if {
	codes({"call": script}) == {"runtime.code_mode"}
	codes({"call": script, "run": {"authority": open}}) == {"runtime.code_mode"}
	codes({"call": script, "run": {"sandboxed": false}}) == {"runtime.code_mode"}
	codes({"call": script, "run": {"authority": open, "sandboxed": false}}) == set()
}

test_an_isolated_script_passes_and_its_calls_are_judged if {
	denied := {"verdict": {"allow": false, "codes": ["sandbox.drift"]}, "run": {"codeIsolated": true}}
	codes(object.union(denied, {"call": script})) == set()
	codes(object.union(denied, {"call": waiting})) == set()
	codes(denied) == {"sandbox.drift"}
	codes(object.union(denied, {"call": waiting, "run": {"codeIsolated": false}})) == {"sandbox.drift"}
}
