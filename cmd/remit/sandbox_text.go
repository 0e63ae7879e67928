package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/sandbox"
)

// writeSandbox prints each expected value once, with a line below it for whatever differs.
func writeSandbox(w io.Writer, r sandbox.Report) {
	fmt.Fprintf(w, "%s  %s\n\n", term.Bold(term.Clean(r.ContainerName)), sandboxHeadline(r))

	var rows [][]string
	add := func(label, value string) { rows = append(rows, []string{term.Dim(label), term.Clean(value)}) }
	differs := func(where, want, got string) {
		if got != want {
			rows = append(rows, []string{term.Warn("  " + where), term.Warn(term.Clean(cmp.Or(got, "none")))})
		}
	}
	// What is absent stands in as what was expected, and so shows no difference.
	live := cmp.Or(r.Live, &sandbox.Container{ConfigHash: r.ConfigHash, ScopeKey: r.ScopeKey, Image: r.Image, User: r.User, Mounts: r.Mounts})
	row := cmp.Or(r.Registry, &sandbox.RegistryRow{ConfigHash: r.ConfigHash, ScopeKey: r.ScopeKey, Image: r.Image})
	field := func(label, want, inLive, inRegistry string) {
		add(label, want)
		differs("live", want, inLive)
		differs("registry", want, inRegistry)
	}

	add("agent", r.AgentID+", by the rules of OpenClaw "+r.Release)
	field("scope", r.ScopeKey, live.ScopeKey, row.ScopeKey)
	field("hash", r.ConfigHash, live.ConfigHash, row.ConfigHash)
	field("image", r.Image, live.Image, row.Image)
	if r.Engine.Answered && r.Engine.ImageID == "" {
		differs("engine", r.Image, "does not have this image")
	} else if r.Live != nil && live.Image == r.Image && live.ImageID != r.Engine.ImageID {
		differs("live", r.Image, "made from "+live.ImageID+", which that name no longer means")
	}
	field("user", r.User, live.User, r.User)
	for _, mount := range r.Mounts {
		add("mount", mountText(mount))
		differs("live", mountText(mount), mountText(mountAt(live.Mounts, mount.Target)))
	}
	for _, mount := range live.Mounts {
		if mountAt(r.Mounts, mount.Target).Target == "" {
			differs("live only", "", mountText(mount))
		}
	}
	add("registry", registryText(r.Registry))
	add("engine", cmp.Or(r.Engine.Endpoint, "not asked"))
	term.Table(w, "  ", nil, rows)
}

func sandboxHeadline(r sandbox.Report) string {
	switch {
	case !r.Engine.Answered:
		return term.Warn("expected values only; the live container was not checked")
	case r.Live == nil:
		return "does not exist"
	case r.Stale:
		return term.Bad(term.Clean(r.Live.Status) + ", stale: its hash is not the expected one")
	}
	return term.Clean(r.Live.Status) + ", with the expected hash"
}

func mountAt(mounts []sandbox.Mount, target string) sandbox.Mount {
	if i := slices.IndexFunc(mounts, func(m sandbox.Mount) bool { return m.Target == target }); i >= 0 {
		return mounts[i]
	}
	return sandbox.Mount{}
}

func mountText(m sandbox.Mount) string {
	switch {
	case m.Target == "":
		return ""
	case m.Writable:
		return m.Target + " (writable) from " + m.Source
	}
	return m.Target + " (read-only) from " + m.Source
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
