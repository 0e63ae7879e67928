package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/sandbox"
)

// Sandbox prints each expected value once, with a line below it for whatever differs.
func Sandbox(w io.Writer, r sandbox.Report) {
	fmt.Fprintf(w, "%s  %s\n\n", bold(term.Clean(r.ContainerName)), sandboxHeadline(r))

	var table rows
	add := func(label, value string) { table = append(table, []string{dim(label), term.Clean(value)}) }
	differs := func(where, want, got string) {
		if got != want {
			table = append(table, []string{warn("  " + where), warn(term.Clean(cmp.Or(got, "none")))})
		}
	}
	// What is absent stands in as what was expected, and so shows no difference.
	live := cmp.Or(r.Live, &sandbox.Container{ConfigHash: r.ConfigHash, ScopeKey: r.ScopeKey, Image: r.Image})
	row := cmp.Or(r.Registry, &sandbox.RegistryRow{ConfigHash: r.ConfigHash, ScopeKey: r.ScopeKey, Image: r.Image})
	field := func(label, want, inLive, inRegistry string) {
		add(label, want)
		differs("live", want, inLive)
		differs("registry", want, inRegistry)
	}

	add("agent", r.AgentID+", by the rules of OpenClaw "+r.Release)
	field("scope", r.ScopeKey, live.ScopeKey, row.ScopeKey)
	if len(r.SharedBy) > 0 {
		add("shared by", strings.Join(r.SharedBy, ", "))
	}
	field("hash", r.ConfigHash, live.ConfigHash, row.ConfigHash)
	liveImage := live.Image
	if strings.HasSuffix(liveImage, "/"+r.Image) {
		liveImage = r.Image // Podman writes the registry before a short name
	}
	field("image", r.Image, liveImage, row.Image)
	if r.Engine.Answered && r.Engine.ImageID == "" {
		differs("engine", r.Image, "does not have this image")
	}
	if r.Live == nil {
		add("user", cmp.Or(r.User, "left to the engine"))
		for _, mount := range r.Mounts {
			add("mount", mountText(mount))
		}
	}
	for _, setting := range r.Settings {
		// A mount's long target would widen the first column of every row.
		if target, ok := strings.CutPrefix(setting.Name, "mount "); ok {
			add("mount", target+" from "+setting.Expected)
		} else {
			add(term.Clean(setting.Name), setting.Expected)
		}
		differs("live", setting.Expected, setting.Live)
	}
	add("registry", registryText(r.Registry))
	add("engine", cmp.Or(r.Engine.Endpoint, "not asked"))
	table.write(w, "  ")
	if r.Stale || r.Drifted {
		fmt.Fprintf(w, "\nTo recreate it at the next start, losing what lies outside its mounts:\n  %s\n",
			term.Clean(r.Recreate))
	} else if r.Live != nil {
		fmt.Fprintf(w, "\n%s\n", dim("To recreate it anyway: "+term.Clean(r.Recreate)))
	}
}

// SandboxList writes a row for each container.
func SandboxList(w io.Writer, list sandbox.Listing) {
	var table rows
	for _, c := range list.Containers {
		table.add(c.Name, cmp.Or(strings.Join(list.SharedBy[c.ID], ", "), c.AgentID, "-"), cmp.Or(c.CardID, "-"), c.Status)
	}
	if len(table) > 0 {
		table.write(w, "", "CONTAINER", "AGENT", "CARD", "STATE")
		fmt.Fprintln(w)
	}
	if list.Endpoint != "" {
		fmt.Fprintf(w, "%s on %s\n", term.Count(len(table), "OpenClaw container"), term.Clean(list.Endpoint))
	}
	if len(list.Confined) > 0 {
		cleanLine(w, "Held by the kernel, with no container: %s. Add --agent to see one's mounts.",
			strings.Join(list.Confined, ", "))
	}
}

func sandboxHeadline(r sandbox.Report) string {
	switch {
	case !r.Engine.Answered:
		return warn("expected values only; the live container was not checked")
	case r.Live == nil:
		return "does not exist"
	case r.Stale:
		return bad(term.Clean(r.Live.Status) + ", stale: its hash is not the expected one")
	case r.Drifted:
		return bad(term.Clean(r.Live.Status) + ", drifted: it has the expected hash and other settings")
	}
	return term.Clean(r.Live.Status) + ", as configured"
}

func mountText(m sandbox.Mount) string {
	if m.Writable {
		return m.Target + " from " + m.Source + " (writable)"
	}
	return m.Target + " from " + m.Source + " (read-only)"
}

func registryText(row *sandbox.RegistryRow) string {
	switch {
	case row == nil:
		return "no row"
	case row.LastUsedAt.IsZero():
		return "recorded, with no time of use"
	}
	return "last used " + row.LastUsedAt.Format(time.RFC3339)
}
