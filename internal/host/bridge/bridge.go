// Package bridge does the work of a confined session's file tools, with no shell and no sandbox. It sees the paths
// that a command would see by the same walls.
//
// It follows every link itself, and takes each step from a descriptor. So a command that swaps a link or renames a
// folder meanwhile can make an operation fail, but cannot lead it out of the walls.
package bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

const (
	// MaxFileBytes bounds a file that is read or written.
	MaxFileBytes = 256 << 20
	// maxEntries bounds a folder that is listed, and a tree that is renamed.
	maxEntries = 500_000
)

// The values of [Request.Op]. Only the last three act on a symbolic link itself.
const (
	OpStat   = "stat"
	OpRead   = "read"
	OpList   = "list"
	OpWrite  = "write"
	OpMkdir  = "mkdir"
	OpCreate = "create" // a write that fails if the name is taken
	OpRemove = "remove"
	OpRename = "rename"
)

// Request is one operation. Its paths are absolute, and those of the sandbox.
type Request struct {
	Op   string `json:"op"`
	Path string `json:"path"`
	// To is the new path of a rename.
	To string `json:"to"`
	// MaxBytes makes the read of a larger file fail.
	MaxBytes *int64 `json:"maxBytes"`
	// Parents lets a write make the folders above its file.
	Parents   bool   `json:"parents"`
	Recursive bool   `json:"recursive"`
	Data      []byte `json:"-"`
}

// Result is what an operation found.
type Result struct {
	// Path is where the request's path led.
	Path    string  `json:"path"`
	Stat    *Stat   `json:"stat,omitzero"`
	Entries []Entry `json:"entries,omitempty"`
	Data    []byte  `json:"-"`
}

// Stat describes a file as OpenClaw does.
type Stat struct {
	Type    string  `json:"type"` // file, directory or other
	Size    int64   `json:"size"`
	MtimeMs float64 `json:"mtimeMs"`
}

// Entry is one name in a folder.
type Entry struct {
	Name        string `json:"name"`
	IsDirectory bool   `json:"isDirectory"`
}

// Error is an operation's failure, in words for the agent.
type Error struct {
	Code    string `json:"code"` // the name of an errno, such as ENOENT
	Message string `json:"message"`
	// Missing is the grant that would allow it, if one would.
	Missing *Grant `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// TooLarge is the error for a file of more than so many bytes. The words are those of OpenClaw's own bridge.
func TooLarge(limit int64) *Error {
	return &Error{Code: "EFBIG", Message: fmt.Sprintf("File exceeds %d bytes", limit)}
}

// Grant is reading or writing at a path.
type Grant struct{ Access, Path string }

// Bridge holds no descriptor between operations, and is safe for concurrent use.
type Bridge struct{ walls input.Walls }

type hostFile struct {
	Path string `json:"path"`
}

var hostRuns = policy.NewQuestion[hostFile, bool]("bridge.host_runs")

// Prepare makes the first write wait less.
func Prepare() { policy.Prepare(hostRuns.Name) }

// kernelMount is the kind of the folders that each sandbox gets new from the kernel.
const kernelMount = "kernel"

// New is cheap, so each operation can have the walls of its own moment.
func New(walls input.Walls) *Bridge {
	// Of two mounts at one path, the first decides. One with no access leaves its path as if none covered it.
	walls.Mounts = slices.Concat([]input.Mount{
		{Path: "/dev", Access: input.MountHidden, Kind: kernelMount},
		{Path: "/proc", Access: input.MountHidden, Kind: kernelMount},
	}, walls.Mounts, []input.Mount{{Path: "/run"}}, waysThroughPrivate(walls))
	walls.Links = slices.DeleteFunc(slices.Clone(walls.Links), func(link input.Alias) bool {
		mount, _ := walls.Covering(link.Path)
		return mount.Shows() && mount.Source == mount.Path // the disk has this link
	})
	return &Bridge{walls}
}

// waysThroughPrivate gives the folders in the session's /tmp that lead to something of the host's. They hold nothing
// else, or a file written beside a grant would seem to be on the host.
func waysThroughPrivate(walls input.Walls) (ways []input.Mount) {
	add := func(private input.Mount, below string) {
		name := nameTowards(private.Path, below)
		if name != "" && len(below) > len(private.Path)+1+len(name) {
			ways = append(ways, input.Mount{Path: below[:len(private.Path)+1+len(name)]})
		}
	}
	for _, private := range walls.Mounts {
		if private.Kind != input.MountPrivate {
			continue
		}
		for _, mount := range walls.Mounts {
			if mount.Shows() {
				add(private, mount.Path)
			}
		}
		for _, link := range walls.Links {
			add(private, link.Path)
		}
	}
	return slices.Compact(ways)
}

// nameTowards gives the name in a folder that leads to a path, or nothing if the path is not below the folder.
func nameTowards(folder, path string) string {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, "/"))
	if !ok || !strings.HasPrefix(rest, "/") {
		return ""
	}
	name, _, _ := strings.Cut(rest[1:], "/")
	return name
}
