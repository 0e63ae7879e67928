package remit.lib

in_other_checkout(git, folder) if not git.root in {"", folder}

# The ways in which the Git metadata of a folder leads out of it.
git_escapes(git, folder) := union({
	{sprintf("its .git is not a directory but a %s", [replace(git.dotGit, "other", "special file")]) |
		not git.dotGit in {"none", "directory"}
	},
	{sprintf("%s leads to %s", [pointer.via, pointer.target]) |
		some pointer in git.pointers
		not within(folder, pointer.target)
	},
	{sprintf("%s is a hard link", [git.hardLink]) | git.hardLink != ""},
	{git.problem | git.problem != ""},
})
