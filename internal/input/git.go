package input

// Git describes the checkout at the worker's folder.
type Git struct {
	// False unless the policy asked for these facts.
	Inspected bool `json:"inspected"`
	// The checkout that Git would use; empty when there is none.
	Root string `json:"root"`
	// What .git in the worker's folder is: none, directory, file, symlink or other.
	DotGit string `json:"dotGit"`
	// Everything in the metadata that leads to another path.
	Pointers []GitPointer `json:"pointers"`
	// A file of the metadata that has a second name, which may be anywhere; empty when there is none.
	HardLink string `json:"hardLink"`
	// The hooks and settings by which Git would run a program on the host, without their values.
	Programs []string `json:"programs"`
	// Why the metadata cannot be read; empty when it can.
	Problem string `json:"problem"`
}

// GitPointer is one way in which Git metadata leads to a path.
type GitPointer struct {
	Via    string `json:"via"`
	Target string `json:"target"`
}
