package input

// Host names the paths that a worker must not reach.
type Host struct {
	// The paths that OpenClaw keeps out of binds, as written and after symlinks.
	Blocked []string `json:"blocked"`
	// The installation's files and folders that confine a worker or that the host loads or runs, and
	// the symlinks on the way to them.
	Protected []ProtectedPath `json:"protected"`
	Except    []Exception     `json:"except"`
}

// Exception is a folder, at or below a protected path, inside which a workspace is an ordinary one.
type Exception struct {
	Path   string `json:"path"`
	Folder string `json:"folder"`
}

// ProtectedPath is a file or folder that no worker may write.
type ProtectedPath struct {
	Path string `json:"path"`
	// What it is, in words.
	What string `json:"what"`
}

// Exposure is what a confined worker's writable mounts touch.
type Exposure struct {
	// True when protected was gathered. Otherwise the rules go through host.protected.
	Selected bool `json:"selected"`
	// The entries of host.protected, the secret and system folders, and the hard links and host mounts that
	// are, contain or lie in a writable mount or an alias.
	Protected []ProtectedPath `json:"protected"`
	// The other paths at which the host's bind mounts show a writable mount, or a part of one.
	Aliases []string `json:"aliases"`
}
