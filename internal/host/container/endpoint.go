package container

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	dockercontext "github.com/docker/cli/cli/context"
	"github.com/docker/cli/cli/context/docker"
	"github.com/docker/cli/cli/context/store"
	"github.com/docker/cli/opts"
	"github.com/docker/docker/client"
	"github.com/go-json-experiment/json"
)

// Connect chooses the engine as the docker CLI does with that environment: DOCKER_HOST, else
// DOCKER_CONTEXT, else the current context, else the default socket. It does not dial yet.
// A context that cannot be read is never replaced by the default, which may be another engine.
func Connect(env map[string]string) *Engine {
	e := newEngine(Docker, env)
	folder := cmp.Or(env["DOCKER_CONFIG"], filepath.Join(cmp.Or(env["HOME"], env["USERPROFILE"]), ".docker"))
	name, err := contextName(env, folder)
	switch {
	case err != nil:
	case name == "default":
		e.endpoint, err = environmentEndpoint(env, folder)
	default:
		e.endpoint, err = contextEndpoint(name, folder)
	}
	if hasStrayLogin(e.endpoint.Host) {
		e.endpoint, err = docker.Endpoint{}, errors.New("the login in its address is malformed")
	}
	if err != nil {
		e.failure = fmt.Errorf("cannot tell which Docker engine to ask: %w", err)
	}
	return e
}

// hasStrayLogin reports a password that cannot be told from the rest of an address, and so not be hidden.
func hasStrayLogin(host string) bool {
	if !strings.Contains(host, "@") || strings.HasPrefix(host, "unix://") || strings.HasPrefix(host, "npipe://") {
		return false
	}
	address, err := url.Parse(host)
	return err != nil || address.User == nil
}

func contextName(env map[string]string, folder string) (string, error) {
	if env[client.EnvOverrideHost] != "" {
		return "default", nil
	}
	if name := env["DOCKER_CONTEXT"]; name != "" {
		return name, nil
	}
	path := filepath.Join(folder, "config.json")
	text, err := readIfPresent(path)
	if err != nil || strings.TrimSpace(string(text)) == "" {
		return "default", err
	}
	var config struct {
		CurrentContext string `json:"currentContext"`
	}
	// The parser's own message could quote the registry credentials in this file.
	if json.Unmarshal(text, &config) != nil {
		return "", fmt.Errorf("%s is not valid JSON", path)
	}
	return cmp.Or(config.CurrentContext, "default"), nil
}

func environmentEndpoint(env map[string]string, folder string) (endpoint docker.Endpoint, err error) {
	verify := env[client.EnvTLSVerify] != ""
	useTLS := verify || env["DOCKER_TLS"] != ""
	endpoint.Host, err = opts.ParseHost(useTLS, strings.TrimSpace(env[client.EnvOverrideHost]))
	if err != nil {
		return docker.Endpoint{}, errors.New(
			"DOCKER_HOST is not an engine's address, such as unix:///path or tcp://host:port",
		)
	}
	if !useTLS {
		return endpoint, nil
	}
	folder = cmp.Or(env[client.EnvOverrideCertPath], folder)
	ca, caErr := os.ReadFile(filepath.Join(folder, "ca.pem"))
	cert, certErr := readIfPresent(filepath.Join(folder, "cert.pem"))
	key, keyErr := readIfPresent(filepath.Join(folder, "key.pem"))
	endpoint.SkipTLSVerify, endpoint.TLSData = !verify, &dockercontext.TLSData{CA: ca, Cert: cert, Key: key}
	if !verify {
		caErr = nil
	}
	return endpoint, errors.Join(caErr, certErr, keyErr)
}

func contextEndpoint(name, folder string) (docker.Endpoint, error) {
	contexts := store.New(filepath.Join(folder, "contexts"),
		store.NewConfig(nil, store.EndpointTypeGetter(docker.DockerEndpoint, func() any { return &docker.EndpointMeta{} })))
	stored, err := contexts.GetMetadata(name)
	if err != nil {
		return docker.Endpoint{}, err
	}
	meta, err := docker.EndpointFromContext(stored)
	if err != nil || meta.Host == "" {
		return docker.Endpoint{}, fmt.Errorf("context %q names no engine", name)
	}
	return docker.WithTLSData(contexts, name, meta)
}

func readIfPresent(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// Endpoint is the engine's address, fit to be shown. It is empty if none could be chosen.
func (e *Engine) Endpoint() string {
	if address, err := url.Parse(e.endpoint.Host); err == nil && address.User != nil {
		return address.Redacted()
	}
	return e.endpoint.Host
}

func (e *Engine) dial() error {
	if e.client != nil {
		return nil
	}
	// An engine behind ssh mounts another machine's folders, which cannot be verified from here.
	if scheme, _, _ := strings.Cut(e.endpoint.Host, "://"); scheme != "unix" && scheme != "npipe" && scheme != "tcp" {
		return errors.New("its address must start with unix://, npipe:// or tcp://")
	}
	options, err := e.endpoint.ClientOpts()
	if err == nil {
		e.client, err = client.NewClientWithOpts(options...)
	}
	return err
}

// OpenAddress is the engine's address if that is a TCP port at which it asks for no certificate.
func (e *Engine) OpenAddress() string {
	address := e.endpoint.Host
	if e.backend == Podman {
		address = strings.TrimSpace(e.env["CONTAINER_HOST"]) // remit itself asks Podman only on a socket
	}
	certified := e.endpoint.TLSData != nil && len(e.endpoint.TLSData.Key) > 0
	if certified || !strings.HasPrefix(address, "tcp://") {
		return ""
	}
	return address
}
