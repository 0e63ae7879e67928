package remit.call_test

test_javascript_on_the_host if {
	script := {"kind": "code_mode_exec"}
	codes({"call": script, "run": {"codeOnHost": true}}) == {"runtime.code_mode"}
	codes({"call": script}) == set()
	codes({"run": {"codeOnHost": true}}) == set()
	codes({"call": script, "run": {"codeOnHost": true, "authority": open}}) == set()
}
