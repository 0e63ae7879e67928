//go:build unix

package container

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"

	"github.com/remit/remit/internal/testenv"
)

type ownedBy string

func (o ownedBy) owner(string) string        { return string(o) }
func (ownedBy) skillFolders(string) []string { return nil }

// OpenClaw created these on a real Podman, rootful and rootless.
func TestRecordedPodmanContainers(t *testing.T) {
	data, err := os.ReadFile(testenv.Testdata("podman-inspect.jsonl"))
	must(t, err)
	for line := range strings.Lines(string(data)) {
		var c struct {
			Name, Release, Root, Owner, Config, SessionKey string

			Info    system.Info
			Inspect json.RawMessage
			Libpod  *podmanDetails
		}
		must(t, json.Unmarshal([]byte(line), &c))
		t.Run(c.Name, func(t *testing.T) {
			var reply container.InspectResponse
			must(t, json.Unmarshal(c.Inspect, &reply))
			live, err := newLive(reply, c.Inspect)
			must(t, err)
			live.details.podman, live.details.State.Pid = c.Libpod, 0
			expected := newPlan(specAt(t, c.Root, c.Release, c.Config), ownedBy(c.Owner)).For(c.SessionKey)
			if expected.Name != live.Name || expected.ConfigHash() != live.ConfigHash {
				t.Errorf("got %s %s, want %s %s", expected.Name, expected.ConfigHash(), live.Name, live.ConfigHash)
			}
			root := testenv.Root(t)
			engine := ConnectPodman(map[string]string{
				"CONTAINER_HOST": "unix://" + root + "/none.sock", "CONTAINERS_CONF": root + "/none",
			})
			engine.info, engine.images[sandboxImage] = &c.Info, Image{ID: live.ImageID}
			if got := differing(t, engine, expected, live); got != nil {
				t.Errorf("drift in %v", got)
			}
			c.Libpod.OCIRuntime, c.Libpod.HostConfig.IDMappings.UIDMap = "other", nil
			got := differing(t, engine, expected, live)
			if !slices.Contains(got, "runtime") || slices.Contains(got, "user namespace") != isRootless(c.Info) {
				t.Errorf("with another runtime and no mapping, drift in %v", got)
			}
		})
	}
}

func TestWhichPodmanIsMeant(t *testing.T) {
	if runtime.GOOS != "linux" {
		return // elsewhere the CLI is always a remote client
	}
	const stored = `{"Connection": {"Default": "one", "Connections": {"one": {"URI": "unix:///one"}, ` +
		`"two": {"URI": "unix:///two"}}}}`
	for _, c := range []struct {
		env, conf string
		uid       int
		want      string
	}{
		{env: "DOCKER_HOST=unix:///docker", want: rootfulSocket},
		{uid: 7, want: "unix:///run/user/7/podman/podman.sock"},
		{uid: 7, env: "XDG_RUNTIME_DIR=/x", want: "unix:///x/podman/podman.sock"},
		{env: "CONTAINER_HOST=unix:///h CONTAINER_CONNECTION=two", want: "unix:///h"},
		{env: "CONTAINER_CONNECTION=two", want: "unix:///two"},
		{conf: "[engine]\nremote = true", want: "unix:///one"},
		{
			env: "CONTAINER_CONNECTION=old", conf: "[engine.service_destinations.old]\nuri = 'unix:///old'", want: "unix:///old",
		},
		{env: "CONTAINER_CONNECTION=three"},
		{conf: "[engine"},
	} {
		root := testenv.Root(t)
		env := variables(strings.Fields(c.env), []string{"XDG_CONFIG_HOME=" + root, "CONTAINERS_CONF=" + root + "/conf"})
		must(t, os.Mkdir(podmanFolder(env), 0o700))
		must(t, os.WriteFile(filepath.Join(podmanFolder(env), "podman-connections.json"), []byte(stored), 0o600))
		must(t, os.WriteFile(root+"/conf", []byte(c.conf), 0o600))
		if got, err := podmanHost(env, c.uid); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
	engine := ConnectPodman(map[string]string{"CONTAINER_HOST": "ssh://u:hush@far/p.sock"})
	if engine.failure == nil || strings.Contains(engine.failure.Error()+engine.Endpoint(), "hush") {
		t.Errorf("a remote engine gives %v", engine.failure)
	}
}

func FuzzFurtherFlags(f *testing.F) {
	f.Add("-v /a:/b:O --security-opt=unmask=/x -eA=hush --gpus")
	f.Fuzz(func(t *testing.T, words string) {
		a := attestation{podman: &podmanDetails{}}
		a.podman.Config.CreateCommand = strings.Split("podman create --sysctl=a=b "+words, " ")
		if got := a.furtherFlags(); got[0] != "--sysctl" || strings.Contains(strings.Join(got, ""), "=") {
			t.Errorf("got %q", got)
		}
	})
}
