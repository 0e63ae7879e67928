package remit.gate

import data.remit.lib

escapes contains sprintf("its .git is not a directory but a %s", [kind]) if {
	not input.git.dotGit in {"none", "directory"}
	input.git.inspected
	kind := replace(input.git.dotGit, "other", "special file")
}

escapes contains sprintf("%s leads to %s", [pointer.via, pointer.target]) if {
	some pointer in input.git.pointers
	not lib.within(target, pointer.target)
}

escapes contains input.git.problem if input.git.problem != ""

escapes contains "it was not inspected" if not input.git.inspected

# METADATA
# title: The workspace is not inside another checkout
# description: >-
#   Git commands in the workspace would act on the enclosing repository. An empty or invalid `.git`
#   folder does not prevent that.
# custom:
#   code: git.nested
#   stage: confinement
#   step: 202
#   fix: Make the workspace a checkout of its own (`git init` or `git clone`), or move it out of the other one.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	not input.git.root in {"", target}
	message := sprintf("%s lies inside the Git checkout %s", [target, input.git.root])
}

# METADATA
# title: The Git metadata stays inside the workspace
# description: >-
#   A linked worktree, a submodule, a symlinked `.git`, `commondir`, alternates, `core.worktree` or an
#   included config lets Git on the host read or write outside the workspace on the worker's behalf.
#   Metadata that cannot be read counts as leading outside.
# custom:
#   code: git.external_metadata
#   stage: confinement
#   step: 203
#   fix: Use a full clone as the workspace (`git clone --no-hardlinks`, without `--shared` or `--reference`).
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	count(escapes) > 0
	message := sprintf("the Git metadata of %s is not self-contained: %s", [
		target,
		concat("; ", array.slice(sort(escapes), 0, 5)),
	])
}
