//go:build slow && unix

package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/sandbox"
)

// everyEngineLogin gives the Gateway's port as the engine's, so that what answers is no engine.
func everyEngineLogin(t *testing.T, original *site) {
	const tls = "DOCKER_HOST=tcp://127.0.0.1:$PORT DOCKER_TLS_VERIFY=1"
	context := func(host string) files {
		return files{fmt.Sprintf("home/.docker/contexts/meta/%x/meta.json", sha256.Sum256([]byte("own"))): `{"Name": "own",
			"Endpoints": {"docker": {"Host": "` + host + `"}}}`}
	}
	for name, v := range map[string]variant{
		"password in DOCKER_HOST": {environ: "DOCKER_HOST=tcp://me:«it»@127.0.0.1:$PORT", shows: "did not answer"},
		"password in a bad DOCKER_HOST": {
			environ: "DOCKER_HOST=tcp://me:«it»%@127.0.0.1:$PORT", shows: "not an engine's address",
		},
		"password in an ssh DOCKER_HOST": {environ: "DOCKER_HOST=ssh://me:«it»@127.0.0.1:$PORT", shows: "must start with"},
		"password in a bad ssh address": {
			environ: "DOCKER_HOST=ssh://me:«it»%@127.0.0.1:$PORT", shows: "login in its address",
		},
		"password in a context": {
			environ: "DOCKER_HOST= DOCKER_CONTEXT=own", files: context("tcp://me:«it»@127.0.0.1:$PORT"), shows: "did not answer",
		},
		"password in a bad context": {
			environ: "DOCKER_HOST= DOCKER_CONTEXT=own",
			files:   context("tcp://me:«it»%@127.0.0.1:$PORT"),
			shows:   "login in its address",
		},
		"login in a broken config.json": {
			environ: "DOCKER_HOST=", files: files{"home/.docker/config.json": `{"auths": «it»}`}, shows: "not valid JSON",
		},
		"TLS key": {environ: tls, shows: "did not answer", files: files{
			"home/.docker/ca.pem": "«it»", "home/.docker/cert.pem": "«it»", "home/.docker/key.pem": "«it»",
		}},
	} {
		v.try(t, original, name, func(t *testing.T, s *site, _ string) {
			s.runAll(t, v.shows, []step{
				{line: "check confined --input"}, {line: "sandbox --agent main --session k --json"},
				{line: "audit --json", exit: 1},
			})
		})
	}
}

// aLiveContainer stands where the card "confined" would run, and differs in all that can hold a secret.
func aLiveContainer(t *testing.T, original *site) {
	s := original.copy(t)
	s.environ = append(s.environ, "DOCKER_HOST="+testenv.Engine(t))
	const session = "agent:main:subagent:workboard-default-confined"
	var expected sandbox.Report
	check(t,
		json.Unmarshal([]byte(s.run(t, step{line: "sandbox --json --agent main --session " + session}).Stdout), &expected))
	create := `create --name ` + expected.ContainerName + ` --label openclaw.sandbox=1 --label openclaw.sessionKey=` +
		session +
		` --label openclaw.configHash=` + expected.ConfigHash + ` --label key=«live label» --volume $SHARED/main:/workspace
		--env OWN=«changed live env value» --env ADDED=«added live env value» --env PLAIN=«default sandbox env value»
		--health-cmd «live health check» --entrypoint «live entrypoint» --log-driver json-file --log-opt tag=«live log option»
		--mount type=volume,target=/data,volume-label=key=«live volume option» ` + expected.Image + ` «live command»`
	id := testenv.Docker(t, strings.Fields(s.plant(create))...)
	t.Cleanup(func() { testenv.Docker(t, "rm", "--force", "--volumes", id) })
	found, want := s.markers.find(testenv.Docker(t, "inspect", id)), placeholder.FindAllString(create, -1)
	if len(found) != len(want) {
		t.Fatalf("the container holds %q, want %q", found, want)
	}

	const drift = "ADDED added"
	for _, next := range []step{
		{line: "sandbox", shows: expected.ContainerName},
		{line: "sandbox --agent main --session " + session, exit: 1, shows: drift},
		{line: "check confined --explain", exit: 1, shows: drift},
		{line: "check confined --input", shows: drift},
		{line: "audit", exit: 1, shows: drift},
		{line: "workboard start confined", exit: 1, shows: drift},
		{line: "plugin hook --stay", stdin: hookRequest, shows: `sandbox\.drift`},
		{line: "decisions", shows: `sandbox\.drift`},
		{
			line: "rpc", stdin: `{"type": "req", "id": "1", "method": "remit.card", "params": {"id": "confined"}}`, shows: drift,
		},
	} {
		s.run(t, next)
		next.line += " --json"
		s.run(t, next)
	}
	for _, format := range []string{"sarif", "html"} {
		s.run(t, step{line: "audit --format " + format, exit: 1, shows: drift})
	}
	showAllFacts(t, s, drift)
	s.checkFiles(t)
}
