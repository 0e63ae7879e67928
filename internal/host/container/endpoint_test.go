//go:build unix

package container

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func dockerCLI(t *testing.T, env map[string]string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "docker"), args...)
	cmd.Env = []string{}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	result := testenv.Run(t, cmd)
	if result.Exit != 0 {
		t.Fatalf("docker %v: %s", args, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Neither side dials here: both only say which engine they would use.
func TestEngineIsChosenAsByTheDockerCLI(t *testing.T) {
	home := testenv.Root(t)
	for _, name := range []string{"colima", "rootless"} {
		dockerCLI(
			t, map[string]string{"HOME": home}, "context", "create", name, "--docker", "host=unix://"+home+"/"+name+".sock",
		)
	}
	dockerCLI(t, map[string]string{"HOME": home}, "context", "use", "colima")
	for _, env := range []map[string]string{
		{"HOME": home},
		{"HOME": home, "DOCKER_CONTEXT": "rootless"},
		{"HOME": home, "DOCKER_CONTEXT": "default"},
		{"HOME": home, "DOCKER_HOST": "unix://" + home + "/named.sock", "DOCKER_CONTEXT": "rootless"},
		{"HOME": home, "DOCKER_HOST": "127.0.0.1:9"},
		{"HOME": home + "/other", "DOCKER_CONFIG": home + "/.docker"},
		{"HOME": home + "/other"},
	} {
		want := dockerCLI(t, env, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
		if got := Connect(env).Endpoint(); got != want {
			t.Errorf("%v: %s, want %s", env, got, want)
		}
	}
}

func TestBrokenContextIsNeverReplacedByTheDefault(t *testing.T) {
	for config, want := range map[string]string{
		`{"currentContext":"gone"}`: `context "gone"`, `{"auths":hush`: "config.json is not valid JSON",
	} {
		folder := testenv.Root(t)
		if err := os.WriteFile(filepath.Join(folder, "config.json"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		engine := Connect(map[string]string{"DOCKER_CONFIG": folder})
		if engine.Endpoint() != "" {
			t.Fatalf("%s: chose %s", config, engine.Endpoint())
		}
		_, err := engine.Find(t.Context(), "any")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: %v", config, err)
		}
	}
}

// behindTLS puts the test engine behind a server that wants a client certificate, and writes the three files.
func behindTLS(t *testing.T) (host, certificates string) {
	socket := strings.TrimPrefix(testenv.Engine(t), "unix://")
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "engine"})
	proxy.Transport = &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	server := httptest.NewUnstartedServer(proxy)
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)

	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	certificates = testenv.Root(t)
	certificate := &pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}
	for name, block := range map[string]*pem.Block{
		"ca.pem": certificate, "cert.pem": certificate, "key.pem": {Type: "PRIVATE KEY", Bytes: key},
	} {
		if err := os.WriteFile(filepath.Join(certificates, name), pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return "tcp://" + server.Listener.Addr().String(), certificates
}

func TestTLS(t *testing.T) {
	host, files := behindTLS(t)
	home := testenv.Root(t)
	dockerCLI(t, map[string]string{"HOME": home}, "context", "create", "secure", "--docker",
		"host="+host+",ca="+files+"/ca.pem,cert="+files+"/cert.pem,key="+files+"/key.pem")
	for name, c := range map[string]struct {
		env     map[string]string
		answers bool
	}{
		"from the environment": {
			map[string]string{"DOCKER_HOST": host, "DOCKER_TLS_VERIFY": "1", "DOCKER_CERT_PATH": files}, true,
		},
		"from a context":       {map[string]string{"HOME": home, "DOCKER_CONTEXT": "secure"}, true},
		"with no certificates": {map[string]string{"HOME": home, "DOCKER_HOST": host, "DOCKER_TLS_VERIFY": "1"}, false},
		"without TLS":          {map[string]string{"HOME": home, "DOCKER_HOST": host}, false},
	} {
		engine := Connect(c.env)
		if _, found, err := engine.Image(t.Context(), sandboxImage); found != c.answers || (err == nil) != c.answers {
			t.Errorf("%s: found is %t, error %v", name, found, err)
		}
		engine.Close()
	}
}
