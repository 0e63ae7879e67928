//go:build unix

package container

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/testenv"
)

func TestSettingsWithWhichNoContainerStarts(t *testing.T) {
	engine, dir, network := connect(t, testenv.Engine(t)), t.TempDir(), "remit-test-"+rand.Text()
	testenv.Docker(t, "network", "create", "--internal", network)
	t.Cleanup(func() { testenv.Docker(t, "network", "rm", network) })
	for name, text := range map[string]string{"sound.json": `{"defaultAction": "SCMP_ACT_ALLOW"}`, "cut.json": "{"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ key, rejected, sound string }{
		{"network", `"nosuchnet"`, `"` + network + `"`},
		{"network", `"container:nosuch"`, `"bridge"`},
		{"cpus", `100000`, `0`},
		{"memory", `"1m"`, `"1g"`},
		{"memory", `"much"`, `1073741824`},
		{"memorySwap", `"1g"`, `"2g", "memory": "1g"`},
		{"pidsLimit", `1`, `100`},
		{"seccompProfile", `"absent.json"`, `"sound.json"`},
		{"seccompProfile", `"cut.json"`, `"builtin"`},
		{"dns", `["dns.example"]`, `["192.0.2.1", " "]`},
		{"extraHosts", `["db"]`, `["db:192.0.2.1", "host:host-gateway"]`},
		{"ulimits", `{"files": 1}`, `{"nofile": {"soft": 1024, "hard": 2048}}`},
		{"tmpfs", `["tmp"]`, `["/tmp:size=1m"]`},
		{"workdir", `"work"`, `"/work"`},
		{"setupCommand", `"apt-get update && apt-get install -y git", "network": "none"`, `"apt-get install -y git"`},
		{"setupCommand", `"apk add git", "readOnlyRoot": true`, `"apk add git || true", "readOnlyRoot": true`},
	} {
		for value, key := range map[string]string{c.rejected: c.key, c.sound: ""} {
			var want config.Docker
			if err := json.Unmarshal([]byte(`{"`+c.key+`": `+value+`}`), &want); err != nil {
				t.Fatal(err)
			}
			if got, err := engine.Rejects(t.Context(), want, dir); err != nil || got.Key != key {
				t.Errorf("%s: %s gives %+v, %v", c.key, value, got, err)
			}
		}
	}
}
