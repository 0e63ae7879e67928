# METADATA
# description: The part of the gate on the worker's folder, and on what that and the binds expose.
package remit.gate.folder

import data.remit.lib

answer := {"deny": deny, "warn": warn, "stages": set(), "cwd": cwd}

authority := input.derived.authority

confined := input.derived.confined

target := input.derived.target

names_folder if lib.names_folder(input.card.workspace)
