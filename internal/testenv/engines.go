package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// ContainerEngine is one of the engines that scripts/engine starts.
type ContainerEngine struct {
	Host string
	// Backend is OpenClaw's name for it: "docker" or "podman".
	Backend string
}

// CurrentDocker is a new Docker with containerd's image store.
func CurrentDocker(t testing.TB) ContainerEngine {
	t.Helper()
	host := os.Getenv("REMIT_TEST_CURRENT_HOST")
	Need(t, host != "", "a current Docker in REMIT_TEST_CURRENT_HOST (scripts/engine starts one)")
	return ContainerEngine{host, "docker"}
}

// Podman is the engine on which the program in REMIT_TEST_PODMAN works.
func Podman(t testing.TB) ContainerEngine {
	t.Helper()
	host := os.Getenv("REMIT_TEST_PODMAN_HOST")
	Need(t, host != "" && os.Getenv("REMIT_TEST_PODMAN") != "",
		"Podman in REMIT_TEST_PODMAN_HOST and REMIT_TEST_PODMAN (scripts/engine starts one)")
	return ContainerEngine{host, "podman"}
}

// OnEachEngine runs a test on the three engines at once.
func OnEachEngine(t *testing.T, test func(*testing.T, ContainerEngine)) {
	stock := func(t testing.TB) ContainerEngine { return ContainerEngine{Engine(t), "docker"} }
	for name, engine := range map[string]func(testing.TB) ContainerEngine{
		"docker": stock, "current": CurrentDocker, "podman": Podman,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, engine(t))
		})
	}
}

// Run runs the engine's own CLI and returns its trimmed output. It works in t.Cleanup too.
func (e ContainerEngine) Run(t testing.TB, args ...string) string {
	t.Helper()
	if e.Backend == "podman" {
		if args[0] == "rm" {
			// Unlike Docker, it would give the container ten seconds to stop.
			args = append([]string{"rm", "--time=0"}, args[1:]...)
		}
		return output(t, exec.Command(os.Getenv("REMIT_TEST_PODMAN"), args...))
	}
	cmd := exec.Command(Program(t, "docker"), args...)
	cmd.Env = append(environWithout("DOCKER_"), "DOCKER_HOST="+e.Host, "DOCKER_CONFIG="+Root(t))
	return output(t, cmd)
}
