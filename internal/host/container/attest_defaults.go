package container

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/docker/go-units"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
)

func (a *attestation) clientFolder() string {
	state := a.expected.plan.spec.State
	return cmp.Or(state.Env["DOCKER_CONFIG"], filepath.Join(state.UserHome, ".docker"))
}

// readJSON leaves into as it is when the file cannot be used: nothing then passes as a default.
func readJSON(path string, into any) {
	if text, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(text, into, lenient.JSON)
	}
}

// isClientProxy reports whether the docker CLI adds this variable, as it does to every container
// when its own config names that proxy.
func (a *attestation) isClientProxy(name, value string) bool {
	kind, isProxy := strings.CutSuffix(strings.ToLower(name), "_proxy")
	if !isProxy || value == "" || a.expected.plan.onPodman() {
		return false
	}
	var config struct{ Proxies map[string]map[string]string }
	readJSON(filepath.Join(a.clientFolder(), "config.json"), &config)
	for _, proxies := range config.Proxies {
		if proxies[kind+"Proxy"] == value {
			return true
		}
	}
	return false
}

// daemonDefaults are the limits that an engine gives every container. Its API does not tell them.
type daemonDefaults struct {
	ShmSize string                    `json:"default-shm-size"`
	Ulimits map[string]jsontext.Value `json:"default-ulimits"`
}

// daemonDefaults reads the files of a system-wide engine, a rootless one and Docker Desktop.
func (a *attestation) daemonDefaults() (defaults daemonDefaults) {
	home := a.expected.plan.spec.State.UserHome
	for _, folder := range []string{"/etc/docker", filepath.Join(home, ".config", "docker"), a.clientFolder()} {
		readJSON(filepath.Join(folder, "daemon.json"), &defaults)
	}
	return defaults
}

func (d daemonDefaults) shmBytes() int64 {
	size, _ := units.RAMInBytes(d.ShmSize)
	return max(size, 64<<20)
}
