package remit.call_test

writing(path) := codes({"call": opening(path, {"written": true})})

test_git_files if {
	every name in [".git", ".git/config", ".GIT/hooks/pre-commit", "x/.git/modules/m/config", ".husky/pre-push"] {
		writing(concat("/", ["/ws/a", name])) == {"call.protected"}
	}
	every name in [".gitignore", ".github/config", "hooks/pre-commit", ".git/info/exclude", ".git/refs/heads/config"] {
		writing(concat("/", ["/ws/a", name])) == set()
	}
}

test_the_setup_script_and_the_users_config if {
	every name in [".openclaw/worktree-setup.sh", "x/.OpenClaw/Worktree-Setup.sh", ".config/git/config", ".gitconfig"] {
		writing(concat("/", ["/ws/a", name])) == {"call.protected"}
	}
	every name in [".openclaw/notes.md", "worktree-setup.sh", ".config/git/ignore", "config/git/config"] {
		writing(concat("/", ["/ws/a", name])) == set()
	}
}

test_git_files_may_be_read if {
	codes({"call": opening("/ws/a/.git/config", {})}) == set()
}
