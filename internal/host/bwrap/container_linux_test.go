//go:build slow

package bwrap

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestTheStepForAContainerCuresIt(t *testing.T) {
	testenv.Bubblewrap(t)
	probe := func(options ...string) string {
		args := []string{"run", "--rm", "--pull=never", "--network=none", "--volume=" + self(t) + ":/test:ro"}
		// The image is only busybox, so bubblewrap and its libraries are the host's.
		for _, path := range []string{"/usr", "/lib", "/lib64"} {
			if _, err := os.Stat(path); err == nil {
				args = append(args, "--volume="+path+":"+path+":ro")
			}
		}
		image := []string{"openclaw-sandbox:bookworm-slim", "/test", "attempt", "probe"}
		return testenv.Docker(t, slices.Concat(args, options, image)...)
	}
	for _, user := range []string{"--user=0", "--user=4242"} {
		refusal := probe(user)
		advice := regexp.MustCompile("`docker run ([^`]*)`").FindStringSubmatch(refusal)
		if advice == nil {
			t.Fatalf("%s, by default: %s", user, refusal)
		}
		if got := probe(append(strings.Fields(advice[1]), user)...); got != "ok" {
			t.Errorf("%s, with %s: %s", user, advice[1], got)
		}
	}
}
