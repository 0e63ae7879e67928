package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// InMountNamespace runs a test again in a mount namespace of its own, so that the host's mounts stay as
// they are. It is true in that second run.
func InMountNamespace(t *testing.T) bool {
	const inside = "REMIT_TEST_IN_MOUNT_NAMESPACE"
	if os.Getenv(inside) != "" {
		return true
	}
	unshare := []string{"--map-root-user", "--mount"}
	Need(t, exec.Command("unshare", append(unshare, "mount", "-t", "tmpfs", "tmpfs", t.TempDir())...).Run() == nil,
		"a mount namespace")
	again := exec.Command("unshare", append(unshare, os.Args[0], "-test.run=^"+t.Name()+"$")...)
	again.Env = append(os.Environ(), inside+"=1", "CI=true", "REMIT_TEST_DOCKER_HOST="+Engine(t))
	if output, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}
