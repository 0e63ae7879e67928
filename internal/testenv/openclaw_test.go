//go:build slow

package testenv_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestOpenClawRunsTheNamedRelease(t *testing.T) {
	for _, version := range []string{"2026.9.6", "2026.7.2-beta.2"} {
		if got := testenv.OpenClaw(t, testenv.Root(t), version, "--version"); !strings.Contains(got, version) {
			t.Errorf("--version = %q, want %s", got, version)
		}
	}
}
