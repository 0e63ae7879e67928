package status

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatewaymock"
)

const twoAgents = `{
	gateway: {auth: {mode: "token", token: "t"}},
	plugins: {load: {paths: ["p"]}, entries: {remit: {enabled: true, hooks: {allowConversationAccess: true}}}},
	tools: {codeMode: false},
	agents: {ownership: "explicit", defaults: {model: "x/m"}, entries: {
		kept: {workspace: "~/kept", tools: {fs: {workspaceOnly: true}}}, loose: {workspace: "~/loose"},
	}},
}`

func reviewed(t *testing.T, config, grants string, plugin gatewaymock.Plugin) Status {
	t.Helper()
	home := testenv.Root(t)
	files := fstest.MapFS{
		"state/openclaw.json": {Data: []byte(config)},
		"p/index.js":          {Data: []byte("before_agent_run")}, "p/openclaw.plugin.json": {Data: []byte(`"remit"`)},
	}
	if grants != "" {
		files["state/remit/grants.json5"] = &fstest.MapFile{Data: []byte(grants)}
	}
	if err := os.CopyFS(home, files); err != nil {
		t.Fatal(err)
	}
	port := gatewaymock.Serve(t, plugin)
	inst, err := openclaw.Open(t.Context(), statedir.Location{StateDir: home + "/state", WorkDir: home, Environ: []string{
		"HOME=" + home, "DOCKER_HOST=unix://" + home + "/no.sock", fmt.Sprint("OPENCLAW_GATEWAY_PORT=", port),
	}}, "")
	if err != nil {
		t.Fatal(err)
	}
	defer inst.Close()
	status, err := Review(t.Context(), inst)
	if err != nil {
		t.Fatal(err)
	}
	return status
}

func TestInForceOnlyWhileTheGrantsHold(t *testing.T) {
	const sound = `{agents: {kept: {}}}`
	current, observing := gatewaymock.Plugin{Mode: "enforce"}, gatewaymock.Plugin{Mode: "observe"}
	older := gatewaymock.Plugin{Mode: "enforce", BeforeGrants: true}
	for name, c := range map[string]struct {
		grants              string
		plugin              gatewaymock.Plugin
		causes, bound, held string
	}{
		"no file":              {"", current, "", "", ""},
		"no file, old plugin":  {"", older, "", "", ""},
		"nobody bound, old":    {`{agents: {loose: {host: true}}}`, older, "", "", ""},
		"held":                 {sound, current, "", "kept", "kept"},
		"observing holds none": {sound, observing, "", "kept", ""},
		"old plugin":           {sound, older, "plugin.outdated", "kept", ""},
		"a gap":                {`{never: ["~/prod"]}`, current, "grants.media", "kept loose", "kept"},
		"a mistake":            {`{agents: {kept: {read: ["docs"]}}}`, current, "grants.invalid", "kept", ""},
	} {
		t.Run(name, func(t *testing.T) {
			status := reviewed(t, twoAgents, c.grants, c.plugin)
			var causes []string
			for _, cause := range status.Causes {
				causes = append(causes, cause.Code)
			}
			grants := cmp.Or(status.Grants, &Grants{})
			if strings.Join(causes, " ") != c.causes || strings.Join(grants.Bound, " ") != c.bound ||
				strings.Join(grants.Held, " ") != c.held {
				t.Errorf("got %v and %+v", status.Causes, grants)
			}
			if status.InForce != (c.causes == "") || strings.Contains(status.State, InForce) != status.InForce {
				t.Errorf("the state is %q, and InForce %t", status.State, status.InForce)
			}
			if status.Enforcing != (c.plugin != observing) || status.HoldsGrants != (c.plugin == current) {
				t.Errorf("Enforcing is %t, and HoldsGrants %t", status.Enforcing, status.HoldsGrants)
			}
		})
	}
}
