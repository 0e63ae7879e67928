package gate_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/sandbox"
)

// change says how a container differs from the one that OpenClaw would create.
type change struct {
	Name    string
	Drop    []string
	Add     []string
	Stopped bool
	PathMap []string
}

// on moves a case to an engine. With Podman, Docker's socket leads nowhere.
func on(engine testenv.ContainerEngine, c gatecase.Case) gatecase.Case {
	env := map[string]string{"DOCKER_HOST": engine.Host}
	maps.Copy(env, c.Env)
	if engine.Backend == "podman" {
		c.Config = strings.Replace(c.Config, `"mode":"all"`, `"mode":"all","backend":" Podman "`, 1)
		env["CONTAINER_HOST"], env["DOCKER_HOST"] = env["DOCKER_HOST"], "unix://$ROOT/no-docker.sock"
	}
	c.Env = env
	return c
}

func engineOf(t *testing.T, b gatecase.Built) testenv.ContainerEngine {
	if host := b.Env["CONTAINER_HOST"]; host != "" {
		return testenv.ContainerEngine{Host: host, Backend: "podman"}
	}
	return testenv.ContainerEngine{Host: cmp.Or(b.Env["DOCKER_HOST"], testenv.Engine(t)), Backend: "docker"}
}

func createContainer(t *testing.T, b gatecase.Built, c change) (name, hash string) {
	t.Helper()
	expected, err := sandbox.Describe(t.Context(), sandbox.Options{
		Environ: b.Environ(testenv.Engine(t)), Agent: "a", Session: "agent:a:subagent:workboard-default-" + b.Card.ID,
		PathMap: c.PathMap,
	})
	if err != nil {
		t.Fatal(err)
	}
	skills := expected.Mounts[1]
	if err := os.MkdirAll(skills.Source, 0o755); err != nil {
		t.Fatal(err)
	}
	flags := map[string]string{
		"init": "--init", "root": "--read-only", "caps": "--cap-drop=ALL", "network": "--network=none",
		"privileges": "--security-opt=no-new-privileges", "user": "--user=" + expected.User, "run": "--tmpfs=/run",
		"workspace": "--volume=" + expected.Mounts[0].Source +
			":/workspace:z", "skills": "--volume=" + skills.Source + ":" + skills.Target + ":ro,z",
		"hash":    "--label=openclaw.configHash=" + expected.ConfigHash,
		"session": "--label=openclaw.sessionKey=" + expected.ScopeKey,
		"epoch":   "--label=openclaw.createArgsEpoch=2026-08-25-container-env-file",
	}
	engine := engineOf(t, b)
	if engine.Backend == "podman" {
		flags["run"] = "--http-proxy=false"
	}
	for _, key := range c.Drop {
		delete(flags, key)
	}
	name = expected.ContainerName
	if c.Name != "" {
		name = c.Name + "-" + rand.Text()
	}
	args := slices.Concat([]string{
		"create", "--name", name, "--tmpfs=/tmp", "--tmpfs=/var/tmp", "--workdir=/workspace",
		"--env=LANG=C.UTF-8", "--env=OPENCLAW_CLI=1", "--label=openclaw.sandbox=1", "--label=openclaw.mountFormatVersion=4",
	}, slices.Sorted(maps.Values(flags)), c.Add, []string{expected.Image, "sleep", "infinity"})
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "$ROOT", b.Root)
	}
	id := engine.Run(t, args...)
	t.Cleanup(func() { engine.Run(t, "rm", "--force", "--volumes", id) })
	if !c.Stopped {
		engine.Run(t, "start", id)
	}
	return name, expected.ConfigHash
}

func TestRecordedContainers(t *testing.T) { testenv.OnEachEngine(t, recordedContainers) }

func recordedContainers(t *testing.T, engine testenv.ContainerEngine) {
	text, err := os.ReadFile(testenv.Testdata("containers.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		c := struct {
			gatecase.Case
			Container *change
		}{Case: sound(t)}
		c.Expect = gatecase.Expect{}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			b := on(engine, c.Case).Build(t)
			if c.Container != nil {
				createContainer(t, b, *c.Container)
			}
			wantExpected(t, b)
		})
	}
}

func register(t *testing.T, b gatecase.Built, name, hash string, idle time.Duration) {
	b.Exec(t, statedir.SharedDB, `DROP TABLE IF EXISTS sandbox_registry_entries;
		CREATE TABLE sandbox_registry_entries (registry_kind, container_name, session_key, config_hash, image, backend_id,
			created_at_ms, last_used_at_ms, entry_json)`)
	b.Exec(t, statedir.SharedDB,
		"INSERT INTO sandbox_registry_entries VALUES ('container', ?, 'k', ?, 'i', 'docker', 1, ?, '{}')",
		name, hash, time.Now().Add(-idle).UnixMilli())
}

func TestRegistryRowStandsInForTheLabelAndTellsIdleFromHot(t *testing.T) {
	b := sound(t).Build(t)
	nameRelease(t, b, "2026.9.6")
	name, hash := createContainer(t, b, change{Drop: []string{"hash"}})
	wantCodes(t, b, "sandbox.stale")
	register(t, b, name, hash, 0)
	wantCodes(t, b)
	register(t, b, name, "old", 4*time.Minute)
	wantCodes(t, b, "sandbox.stale")
	register(t, b, name, "old", 6*time.Minute)
	if got := codes(wantCodes(t, b).Warnings); !slices.Equal(got, []string{"sandbox.stale"}) {
		t.Errorf("warnings: %v", got)
	}
}

func TestUnknownReleaseSkipsOnlyAnUnknownRecipe(t *testing.T) {
	for epoch, want := range map[string][]string{
		"2027-01-01-new": nil, "2026-08-25-container-env-file": {"sandbox.stale"},
	} {
		b := sound(t).Build(t)
		nameRelease(t, b, "2027.1.1")
		createContainer(t, b, change{
			Drop: []string{"hash", "epoch"}, Add: []string{"--label=openclaw.createArgsEpoch=" + epoch},
		})
		wantCodes(t, b, want...)
	}
}
