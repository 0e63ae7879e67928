package remit.lib

# How a command starts, for it to act on this installation and its engine when it is pasted into a new shell.
program[name] := concat("", [object.get(input, ["shell", before], ""), name]) if {
	some name, before in {"remit": "installation", "openclaw": "installation", "docker": "docker"}
}

program["podman"] := "podman"

command_starts[sprintf("`%s ", [name])] := sprintf("`%s ", [start]) if some name, start in program

# Fills in the commands of a rule's own wording, where each stands in backticks. Put in any other text afterwards.
with_commands(wording) := strings.replace_n(command_starts, wording)

# Ends the sentence of a reason's fix with a command of remit's, whose words are already quoted.
ending_in(given, words) := object.union(given, {"fix": fix}) if {
	fix := sprintf("%s with `%s %s`.", [trim_suffix(given.fix, "."), program.remit, words])
}
