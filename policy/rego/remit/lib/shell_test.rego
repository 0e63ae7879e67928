package remit.lib_test

import data.remit.lib

named := {"shell": {"installation": "A='x y' ", "docker": "D=1 "}}

rule := {"title": "", "custom": {"step": 1, "id": "", "code": "", "fix": "Run `remit doctor`."}}

test_each_command_of_a_fix_gets_what_its_program_needs if {
	wording := "Let remit run `remit check`, `openclaw doctor`, `docker rm` or `podman rm`."
	filled := "Let remit run `A='x y' remit check`, `A='x y' openclaw doctor`, `D=1 docker rm` or `podman rm`."
	lib.with_commands(wording) == filled with input as named
	lib.with_commands(wording) == wording with input as {}
}

test_a_message_stays_as_it_is if {
	reason := lib.reason(rule, "the card `remit doctor` is damaged") with input as named
	reason.fix == "Run `A='x y' remit doctor`."
	reason.message == "the card `remit doctor` is damaged"
}
