package remit.lib

# The change that isolates an agent's JavaScript. An agent's object inherits whatever it leaves out, so only a
# shorthand's activation has to be written again.
choose_quickjs(code_mode) := setting(code_mode.key, [], {"enabled": enabled, "executor": "quickjs"}) if {
	code_mode.shorthand != ""
	enabled := activation(code_mode.shorthand)
} else := setting(code_mode.key, ["executor"], "quickjs")

activation(shorthand) := "auto" if {
	shorthand == "auto"
} else := json.unmarshal(shorthand)
