package testenv

import (
	"os"
	"testing"
)

// Engine returns the host of the Docker engine that is set aside for tests. It never falls back
// to DOCKER_HOST or a default socket, where the user's own containers run.
func Engine(t testing.TB) string {
	t.Helper()
	host := os.Getenv("REMIT_TEST_DOCKER_HOST")
	Need(t, host != "", "a Docker engine in REMIT_TEST_DOCKER_HOST (scripts/engine starts one)")
	return host
}

// Docker runs the docker CLI on the test engine and returns its trimmed output. It works in t.Cleanup too.
func Docker(t testing.TB, args ...string) string {
	t.Helper()
	return ContainerEngine{Engine(t), "docker"}.Run(t, args...)
}
