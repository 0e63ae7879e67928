package input

import (
	"path"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/ident"
)

// WallFacts holds the facts from which the model tells what is in one session's sandbox on the back end remit.
type WallFacts struct {
	Access `json:",inline"`

	Own    SessionFolders `json:"own"`
	System SystemFolders  `json:"system"`
	// Whether its working folder is one that OpenClaw made for it, in place of its agent's workspace.
	WorksInCopy bool `json:"worksInCopy"`
	// What Git or OpenClaw would run or obey on the host, in the checkouts that the session may be able to write.
	GitFiles []GitFile `json:"gitFiles"`
}

// SessionFolders are the folders of the host that exist for one session. All but the spelling are canonical.
type SessionFolders struct {
	// Where OpenClaw has it work, and how OpenClaw spells that.
	Work         string `json:"work"`
	WorkSpelling string `json:"workSpelling"`
	// What it sees as /tmp, and as its home.
	Tmp  string `json:"tmp"`
	Home string `json:"home"`
	// Its skills, its attachments and OpenClaw's documentation, which it may only read.
	Provided []Alias `json:"provided"`
}

// SystemFolders is what programs need of the host.
type SystemFolders struct {
	Paths []string `json:"paths"`
	// The symbolic links among them, such as /bin.
	Links []Alias `json:"links"`
	// The secrets in them that this user could read.
	Secrets []string `json:"secrets"`
}

// GitFile is a file or a folder whose content makes the host run something.
type GitFile struct {
	Path string `json:"path"`
	// Whether an empty folder in its place would mean the same as none.
	Folder bool `json:"folder"`
}

// Alias is a path in a sandbox that stands for another path.
type Alias struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

// Walls is the model's answer on a sandbox. Commands and file tools both go by it.
type Walls struct {
	// Why no sandbox may be made; empty when one may.
	Problem string `json:"problem"`
	// In the order of their paths, with at most one at each. The longest that covers a path decides, and what none
	// covers is not there. One may name a path that does not exist.
	Mounts []Mount `json:"mounts"`
	// Other spellings of mounted paths, which are to be symbolic links where no mount of the host's has them already.
	Links   []Alias `json:"links"`
	Network bool    `json:"network"`
	// Every path that a wider grant would not give, as a hidden mount. They serve only to explain a failure.
	Withheld []Mount `json:"withheld"`
}

// Covering gives the mount that decides on a clean absolute path in the sandbox. It is false if the path is not there.
func (w Walls) Covering(path string) (Mount, bool) {
	var longest Mount
	for _, mount := range w.Mounts {
		if len(mount.Path) > len(longest.Path) && hostpath.ContainsSlashed(mount.Path, path) {
			longest = mount
		}
	}
	return longest, longest.Path != ""
}

// LinkAt gives the target of the link at a clean absolute path in the sandbox, or nothing.
func (w Walls) LinkAt(path string) string {
	for _, link := range w.Links {
		if link.Path == path {
			return link.Target
		}
	}
	return ""
}

// Mount says what a sandbox has at and below a path.
type Mount struct {
	Path string `json:"path"`
	// The canonical path on the host. It is the same as the path, but for a session's own folders.
	Source string `json:"source"`
	// read, write or hidden.
	Access string `json:"access"`
	// What gives or takes it: a held path's kind, or one of the constants below.
	Kind string `json:"kind"`
	// What is to be done if it lies in a writable folder and does not exist.
	IfAbsent string `json:"ifAbsent"`
}

// OnHost gives the host's name for a path that the mount covers.
func (m Mount) OnHost(covered string) string { return path.Join(m.Source, covered[len(m.Path):]) }

// Shows reports whether a command can see what the mount covers.
func (m Mount) Shows() bool { return m.Access == MountRead || m.Access == MountWrite }

// The values of [Mount.Access].
const (
	MountRead   = "read"
	MountWrite  = "write"
	MountHidden = "hidden"
)

// The values of [Mount.Kind] that no held path has.
const (
	MountSystem    = "system"    // the system's programs and settings
	MountPrivate   = "private"   // the session's /tmp and home
	MountProvided  = "provided"  // its skills and attachments
	MountGit       = "git"       // what Git or OpenClaw would run on the host
	MountProgram   = "program"   // a protected program of the host's, which commands may run
	MountNever     = "never"     // hidden by the grants file
	MountProtected = "protected" // what the host loads, runs or keeps secret
)

// The values of [Mount.IfAbsent].
const (
	// AbsentSkip lets the session make it.
	AbsentSkip = "skip"
	// AbsentReserve has an empty folder take its place on the host while a command runs.
	AbsentReserve = "reserve"
	// AbsentFreeze is for a name that nothing may stand in for, such as ~/.profile. Commands can then add, remove and
	// rename nothing directly in the nearest folder above it.
	AbsentFreeze = "freeze"
)

// SandboxHome is where a session sees its own home.
const SandboxHome = "/run/remit/home"

// OwnBackend is the id of remit's sandbox back end.
const OwnBackend = ident.PluginID

// OnKernel reports whether the settings put any session on [OwnBackend].
func (s Sandbox) OnKernel() bool { return s.Mode != "off" && s.Backend == OwnBackend }
