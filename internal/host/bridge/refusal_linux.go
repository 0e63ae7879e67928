package bridge

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
)

func refusal(code unix.Errno, path, why string) *Error {
	return &Error{Code: unix.ErrnoName(code), Message: fmt.Sprintf("remit refused this: %s %s.", path, why)}
}

const (
	whyKernel   = "belongs to the kernel, where file tools do not go"
	whyHostRuns = "is something that Git or OpenClaw would run or obey on the host, so it is read-only"
)

// unseen refuses a path that is hidden by a mount, or that none covers.
func (o *operation) unseen(mount input.Mount, path string) *Error {
	switch mount.Kind {
	case kernelMount:
		return refusal(unix.EACCES, path, whyKernel)
	case input.MountProtected:
		return refusal(unix.EACCES, path, "is protected, and so hidden from this agent")
	case input.MountNever:
		return refusal(unix.EACCES, path, "is under `never` in the grants")
	}
	if mount.Access == input.MountHidden {
		return refusal(unix.EACCES, path, "is hidden from this agent")
	}
	refused := refusal(unix.EACCES, path, fmt.Sprintf("is outside the grants, and needs a %s grant", o.access()))
	refused.Missing = &Grant{o.access(), path}
	return refused
}

// grantedMount is the kind of a path from the grants file.
const grantedMount = "granted"

func readOnly(n *node) *Error {
	switch n.mount.Kind {
	case input.MountGit:
		return refusal(unix.EROFS, n.path, whyHostRuns)
	case grantedMount:
		refused := refusal(unix.EROFS, n.path, "may only be read, and needs a write grant")
		refused.Missing = &Grant{input.MountWrite, n.path}
		return refused
	}
	return refusal(unix.EROFS, n.path, "is read-only in this sandbox")
}

// mayChange refuses a node that the session may not make or change.
func (o *operation) mayChange(ctx context.Context, n *node) error {
	switch {
	case !n.mount.Shows():
		return o.unseen(n.mount, n.path)
	case n.mount.Access != input.MountWrite:
		return readOnly(n)
	}
	return mayPlant(ctx, n.mount, n.path)
}

// mayPlant goes by the name, because the walls guard only the checkouts that a bounded search has found.
func mayPlant(ctx context.Context, mount input.Mount, path string) error {
	if mount.Kind == input.MountPrivate {
		return nil
	}
	runs, err := hostRuns.Ask(ctx, hostFile{mount.OnHost(path)})
	if err == nil && runs {
		return refusal(unix.EROFS, path, whyHostRuns)
	}
	return err
}

// mayMove refuses a name that may not be taken away or given to another file. In a sandbox the mounts see to that.
func (o *operation) mayMove(ctx context.Context, n *node) error {
	if err := o.mayChange(ctx, n); err != nil {
		return err
	}
	holds := func(mount input.Mount) bool { return nameTowards(n.path, mount.Path) != "" }
	if n.isMount() || o.walls.LinkAt(n.path) != "" || o.leadsOn(n.path) || slices.ContainsFunc(o.walls.Mounts, holds) {
		return refusal(unix.EBUSY, n.path, "is or holds a path that the sandbox keeps in place")
	}
	return nil
}

// plainFile refuses all but a regular file.
func plainFile(n *node) error {
	switch n.kind {
	case 0:
		return unix.ENOENT
	case unix.S_IFDIR:
		return unix.EISDIR
	case unix.S_IFREG:
		return outsideKernel(n)
	}
	return refusal(unix.EACCES, n.path, "is not a regular file")
}

// outsideKernel refuses a /proc that is mounted in a grant, whose files show the Gateway's environment.
func outsideKernel(n *node) error {
	var system unix.Statfs_t
	if err := unix.Fstatfs(n.fd, &system); err != nil {
		return err
	}
	if system.Type == unix.PROC_SUPER_MAGIC {
		return refusal(unix.EACCES, n.path, whyKernel)
	}
	return nil
}

// soleName refuses a file with several names, since nothing tells where the others are.
func soleName(n *node) error {
	if n.kind == unix.S_IFREG && n.info.Nlink > 1 {
		return refusal(unix.EPERM, n.path, "has other hard links, which may be outside the grants")
	}
	return nil
}
