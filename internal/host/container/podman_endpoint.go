package container

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"github.com/remit/remit/internal/lenient"
)

const rootfulSocket = "unix:///run/podman/podman.sock"

type podmanConnection struct{ URI string }

// podmanConfig is the part of containers.conf that chooses the engine or shows in every container.
type podmanConfig struct {
	Engine struct {
		Remote       bool
		Active       string                      `toml:"active_service"`
		Destinations map[string]podmanConnection `toml:"service_destinations"`
	}
	Containers struct {
		PidsLimit int64 `toml:"pids_limit"`
		// Beside its strings, a list may hold the table {append = true}.
		Env     []any
		Ulimits []any `toml:"default_ulimits"`
	}
}

// ConnectPodman chooses the engine as the podman CLI does with that environment: CONTAINER_HOST, else
// CONTAINER_CONNECTION, else the default connection of a remote client, else the user's own
// socket. It does not dial yet, and never turns to Docker.
func ConnectPodman(env map[string]string) *Engine {
	e := newEngine(Podman, env)
	host, err := podmanHost(env, os.Geteuid())
	if err == nil && !strings.HasPrefix(host, "unix://") {
		// The address could hold a password.
		err = errors.New(
			"its connection is not a local socket; for a Podman machine, " +
				"set CONTAINER_HOST to the unix:// socket that it forwards",
		)
	}
	if err != nil {
		e.failure = fmt.Errorf("cannot tell which Podman engine to ask: %w", err)
		return e
	}
	e.endpoint.Host = host
	return e
}

func podmanHost(env map[string]string, uid int) (string, error) {
	if host := strings.TrimSpace(env["CONTAINER_HOST"]); host != "" {
		return host, nil
	}
	config, err := readPodmanConfig(env)
	if err != nil {
		return "", err
	}
	name := strings.TrimSpace(env["CONTAINER_CONNECTION"])
	// On Linux the CLI runs containers itself unless told otherwise, whatever connections it knows.
	if name != "" || config.Engine.Remote || runtime.GOOS != "linux" {
		if host, err := config.connection(env, name); host != "" || err != nil {
			return host, err
		}
	}
	if uid == 0 {
		return rootfulSocket, nil
	}
	return "unix://" + cmp.Or(env["XDG_RUNTIME_DIR"], fmt.Sprintf("/run/user/%d", uid)) + "/podman/podman.sock", nil
}

// connection gives the address of the named connection, or of the default one if there is any.
func (c podmanConfig) connection(env map[string]string, name string) (string, error) {
	var stored struct {
		Connection struct {
			Default     string
			Connections map[string]podmanConnection
		}
	}
	path := cmp.Or(env["PODMAN_CONNECTIONS_CONF"], filepath.Join(podmanFolder(env), "podman-connections.json"))
	text, err := readIfPresent(path)
	if err != nil {
		return "", err
	}
	if len(text) > 0 && json.Unmarshal(text, &stored, lenient.JSON) != nil {
		return "", fmt.Errorf("%s is not valid JSON", path)
	}
	name = cmp.Or(name, stored.Connection.Default, c.Engine.Active)
	host := cmp.Or(c.Engine.Destinations[name].URI, stored.Connection.Connections[name].URI)
	if name != "" && host == "" {
		return "", fmt.Errorf("there is no connection %q", name)
	}
	return host, nil
}

func podmanFolder(env map[string]string) string {
	return filepath.Join(
		cmp.Or(env["XDG_CONFIG_HOME"], filepath.Join(cmp.Or(env["HOME"], env["USERPROFILE"]), ".config")), "containers",
	)
}

// readPodmanConfig lays each file over those before it.
func readPodmanConfig(env map[string]string) (config podmanConfig, err error) {
	paths := []string{env["CONTAINERS_CONF"]}
	if paths[0] == "" {
		paths[0] = "/usr/share/containers/containers.conf"
		for _, folder := range []string{"/etc/containers", podmanFolder(env)} {
			more, _ := filepath.Glob(filepath.Join(folder, "containers.conf.d", "*.conf"))
			paths = slices.Concat(paths, []string{filepath.Join(folder, "containers.conf")}, more)
		}
	}
	config.Containers.PidsLimit = 2048
	var variables, ulimits []any
	for _, path := range append(paths, env["CONTAINERS_CONF_OVERRIDE"]) {
		text, err := readIfPresent(path)
		if err != nil {
			return config, err
		}
		// The parser's own message could quote an environment value.
		if toml.Unmarshal(text, &config) != nil {
			return config, fmt.Errorf("%s is not valid TOML", path)
		}
		variables, ulimits = append(variables, config.Containers.Env...), append(ulimits, config.Containers.Ulimits...)
		config.Containers.Env, config.Containers.Ulimits = nil, nil
	}
	config.Containers.Env, config.Containers.Ulimits = variables, ulimits
	return config, nil
}

// podmanHint says how to open the socket, which the CLI itself does not need.
func podmanHint(host string) string {
	unit := "systemctl --user enable --now podman.socket"
	if host == rootfulSocket {
		unit = "systemctl enable --now podman.socket"
	}
	return fmt.Sprintf("; as the Gateway's user, open its socket with `%s` or `podman system service --time=0 %s`",
		unit, host)
}
