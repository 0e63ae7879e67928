package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/term"
)

var mountKinds = map[string]string{
	"granted": "grant", "media": "OpenClaw's folder of media", "program": "a program that the host runs",
	input.MountPrivate: "the session's own", input.MountGit: "what Git would run on the host",
}

// Walls writes the mounts of a sandbox on the back end remit. It sums up those that every sandbox has.
func Walls(w io.Writer, s *grant.Sandbox) {
	fmt.Fprintf(w, "%s  held by the kernel, in a new sandbox for each command\n\n", bold(term.Clean(s.SessionKey)))
	if s.Problem != "" {
		fmt.Fprintln(w, bad("No command would start:"), term.Clean(s.Problem))
		return
	}
	var table rows
	var system []string
	for _, mount := range s.Mounts {
		if mount.Kind == input.MountSystem {
			system = append(system, mount.Target)
		} else {
			table.add(verb(mount.Writable), mount.Target, cmp.Or(mountKinds[mount.Kind], mount.Kind))
		}
	}
	table.add("read", strings.Join(system, " "), "the system")
	named := slices.DeleteFunc(slices.Clone(s.Hidden), func(m grant.Mount) bool { return m.Kind != input.MountNever })
	for _, mount := range named {
		table.add("hidden", mount.Target, mount.Kind)
	}
	if protected := len(s.Hidden) - len(named); protected > 0 {
		table.add("hidden", term.Count(protected, "protected path"), "--json lists them")
	}
	table.add("network", networkOf(s.Network), "")
	table.write(w, "  ")
	fmt.Fprintf(w, "\n%s\n",
		dim("OpenClaw adds its manual and the session's skills and attachments, to read. Nothing else is there."))
}
