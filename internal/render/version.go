package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/remit/remit/internal/version"
)

// Version describes a build of remit.
type Version struct {
	version.Build
	GoVersion        string   `json:"goVersion"`
	Platform         string   `json:"platform"`
	OpenClawReleases []string `json:"openclawReleases"`
}

// Write writes one fact to a line.
func (v Version) Write(w io.Writer) {
	fmt.Fprintln(w, "remit", v.Version)
	facts := rows{
		{"Commit", cmp.Or(v.Commit, "not recorded")}, {"Date", cmp.Or(v.Date, "not recorded")}, {"Go", v.GoVersion},
		{"Platform", v.Platform},
	}
	heading := "OpenClaw"
	for line := range slices.Chunk(v.OpenClawReleases, 4) {
		facts.add(heading, strings.Join(line, ", "))
		heading = ""
	}
	facts.write(w, "  ")
}
