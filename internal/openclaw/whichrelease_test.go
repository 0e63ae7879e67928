package openclaw

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/openclaw/versions"
	"github.com/remit/remit/internal/testenv"
)

// openMarked opens a state whose shared database has these rows of schema_meta, or no such table.
func openMarked(t *testing.T, schema int, rows, config string) *Installation {
	t.Helper()
	root, loc := tree{configFile: config}.locate(t)
	script := fmt.Sprintf("PRAGMA user_version = %d;", schema)
	if rows != "" {
		script += "CREATE TABLE schema_meta (meta_key, app_version, schema_version); INSERT INTO schema_meta VALUES " + rows
	}
	writeDB(t, filepath.Join(root, "state", statedir.SharedDB), script)
	in, err := Open(t.Context(), loc, "")
	succeed(t, err)
	succeed(t, in.Close())
	if left, _ := os.ReadDir(in.State.Path("state")); len(left) != 1 {
		t.Errorf("reading left %v", left)
	}
	return in
}

func TestEveryReleaseIsAsRecorded(t *testing.T) {
	if recordings, _ := os.ReadDir(testenv.Testdata("releases")); len(recordings) != len(release.Versions()) {
		t.Errorf("%d recordings for %d releases", len(recordings), len(release.Versions()))
	}
	for _, version := range release.Versions() {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			var recording struct {
				AppVersion string
				Rules      json.RawMessage
			}
			testenv.Recording(t, version, &recording)
			got := release.Known(version)
			// A release without workspace authority has these from its base.
			want := release.Release{
				Version:  version,
				Backends: slices.Clone(got.Backends),
				Tools:    release.ToolCatalog{Confined: slices.Clone(got.Tools.Confined)},
			}
			// it takes a live Gateway to show these, as in e2e
			want.StopsAtRefusedCard, want.LoadsPluginsLive = got.StopsAtRefusedCard, got.LoadsPluginsLive
			want.ClassifiedPlugins, want.CatalogProviders = got.ClassifiedPlugins, got.CatalogProviders // written by hand
			want.PeerMessages, want.OwnSandboxMedia = got.PeerMessages, got.OwnSandboxMedia
			strict := json.NewDecoder(bytes.NewReader(recording.Rules))
			strict.DisallowUnknownFields()
			succeed(t, strict.Decode(&want))
			if !reflect.DeepEqual(got, want) || len(got.Backends) == 0 || len(got.Tools.Confined) == 0 {
				t.Errorf("got\n%+v\nwant\n%+v", got, want)
			}

			row := fmt.Sprintf("('primary', nullif('%s', ''), %d)", recording.AppVersion, got.SchemaVersion)
			in := openMarked(t, got.SchemaVersion, row, "{}")
			if !versions.SameRules(in.Release, got) && !slices.Contains(in.OtherReleases, version) || in.UnknownRelease != "" {
				t.Errorf("its state is taken for %s", in.Release.Version)
			}
			if in := openMarked(t, got.SchemaVersion, row+", ('startup-migrations', '"+version+"\nbuild', 2)",
				"{}"); in.Release.Version != version || in.ReleaseInDoubt() {
				t.Errorf("after its Gateway ran, its state is taken for %s", in.Release.Version)
			}
		})
	}
}

func TestReleaseIsToldFromTheState(t *testing.T) {
	for _, c := range []struct {
		schema                        int
		writer, started, configWriter string
		want                          string
	}{
		{schema: 3, want: older},
		{schema: 1, configWriter: "2026.7.1", want: "2026.7.1"},
		{schema: 3, configWriter: "2026.9.6", started: "2026.7.1", want: older},
		{schema: 15, want: "2026.9.2, in doubt"},
		{schema: 15, configWriter: "2026.8.2", want: "2026.8.2"},
		{schema: 18, writer: "2026.9.5", started: "2026.9.6", want: "2026.9.6"},
		{schema: 15, writer: "2026.9.1", started: "2026.8.2", want: "2026.9.1"},
		{schema: 18, writer: "2026.9.6", started: "2026.9.7", want: "2026.9.6 for 2026.9.7"},
		{schema: 1, started: "2026.7.36", want: "2026.7.35 for 2026.7.36"},
		{schema: 3, writer: "2026.7.30", want: older + " for 2026.7.30"},
		{schema: 30, writer: "2027.1.1", want: "2026.9.6 for 2027.1.1"},
		{schema: 30, want: "2026.9.6 for of schema version 30"},
		{schema: 2, want: "2026.7.35 for of schema version 2"},
	} {
		rows := fmt.Sprintf("('primary', nullif('%s', ''), %d), ('startup-migrations', '%s', 1)",
			c.writer, c.schema, c.started)
		in := openMarked(t, c.schema, rows, `{meta: {lastTouchedVersion: "`+c.configWriter+`"}}`)
		got := in.Release.Version
		if in.UnknownRelease != "" {
			got += " for " + in.UnknownRelease
		} else if in.ReleaseInDoubt() {
			got += ", in doubt"
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if in := openMarked(t, 3, "", "{}"); in.Release.Version != older || in.ReleaseInDoubt() {
		t.Errorf("with only a user_version: got %s", in.Release.Version)
	}
	const foreignRow, byAugust = "('other', '', 0)", `{meta: {lastTouchedVersion: "2026.8.2"}}`
	if in := openMarked(t, 0, foreignRow, "{}"); in.Release.Version != release.NewestVersion() || !in.ReleaseInDoubt() {
		t.Errorf("with an unmarked database of another program: got %s in silence", in.Release.Version)
	}
	if in := openMarked(t, 0, "", "{}"); in.Release.Version != release.NewestVersion() || in.ReleaseInDoubt() {
		t.Errorf("with an empty database: got %s for %q", in.Release.Version, in.UnknownRelease)
	}
	if in := openMarked(t, 0, "", byAugust); in.Release.Version != "2026.8.2" || in.ReleaseInDoubt() {
		t.Errorf("with an empty database and a config's writer: got %s for %q", in.Release.Version, in.UnknownRelease)
	}
	if _, in := (tree{}).open(t, ""); in.Release.Version != release.NewestVersion() || in.ReleaseInDoubt() {
		t.Errorf("with no database: got %s", in.Release.Version)
	}
	_, loc := tree{"state/" + statedir.SharedDB: strings.Repeat("junk", 99)}.locate(t)
	_, err := Open(t.Context(), loc, "")
	if err == nil || !strings.Contains(err.Error(), "openclaw.sqlite: file is not a database") {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownVersionGetsTheNearestRules(t *testing.T) {
	for version, want := range map[string]string{
		"2026.7.36": "2026.7.35", "2026.8.3": "2026.8.2", "2026.10.1-beta.1": "2026.9.6", "next": "2026.9.6",
	} {
		if _, in := (tree{}).open(t, version); in.Release.Version != want || in.UnknownRelease != version {
			t.Errorf("%s: got %s for %q", version, in.Release.Version, in.UnknownRelease)
		}
	}
}

func TestConfigsThatAReleaseStartsWith(t *testing.T) {
	const beta7, newest, unknown = "2026.7.2-beta.7", "2026.9.6", "2027.1.1"
	for _, c := range []struct{ version, config, fault string }{
		{newest, `{$schema: "s", meta: {lastTouchedVersion: "1"}, channels: {ofAPlugin: {}}, env: {NAME: "x"}}`, ""},
		{newest, `{agent: {}}`, "agent: is not a setting of OpenClaw 2026.9.6 (did you mean agents?)"},
		{newest, `{agents: {sandbox: {}}}`, "agents.sandbox: is not"},
		{newest, `{agents: {"": 1}}`, "is not a setting"},
		{newest, `{agents: {defaults: {heartbeat: {every: "1h"}}}}`, ""},
		{newest, `{agents: {defaults: {heartbeat: {each: "1h"}}}}`, "heartbeat.each: is not"},
		{newest, `{agents: {entries: {a: {name: "A", params: {any: {key: 1}}}}}}`, ""},
		{newest, `{agents: {entries: {a: {title: "A"}}}}`, "agents.entries.a.title: is not"},
		{newest, `{agents: {entries: {a: {tools: {subagents: {}}}}}}`, "a.tools.subagents: is not"},
		{newest, `{agents: {list: [{id: "a", default: true, sandbox: {prune: {idleHours: 1}}}]}}`, ""},
		{newest, `{agents: {list: [{id: "a", sandbox: {prune: {hours: 1}}}]}}`, "agents.list[0].sandbox.prune.hours: is not"},
		{newest, `{plugins: {entries: {p: {config: {any: 1}}}}}`, ""},
		{newest, `{plugins: {entries: {p: {enable: true}}}}`, "p.enable: is not"},
		{newest, `{session: {stores: "x"}}`, "session.stores: is not"},
		{newest, `{gateway: {prot: 1}}`, "gateway.prot: is not"},
		{newest, `{gateway: {auth: {rateLimit: {maxAttempts: 1}}}}`, ""},
		{newest, `{gateway: {auth: {rateLimit: {maxAttempt: 1}}}}`, "rateLimit.maxAttempt: is not"},
		{newest, `{gateway: {auth: {token: {source: "env", provider: "p", id: "T"}}}}`, ""},
		{newest, `{gateway: {auth: {token: {source: "env", name: "T"}}}}`, "token.name: is not"},
		{newest, `{models: {providers: {p: {models: [{id: "m", cost: {input: 1}}]}}}}`, ""},
		{newest, `{models: {providers: {p: {models: [{id: "m", cost: {price: 1}}]}}}}`, "models[0].cost.price: is not"},
		{newest, `{mcp: {servers: {s: {any: {key: 1}, oauth: {scope: "x"}}}}}`, ""},
		{newest, `{mcp: {servers: {s: {oauth: {scop: "x"}}}}}`, "oauth.scop: is not"},
		{newest, `{cron: {"*": 1}}`, "is not a setting"},
		{newest, `{browser: {ssrfPolicy: {hostnameAllowlist: ["a"]}}, gateway: {nodes: {allowCommands: []}}}`, ""},
		{newest, `{tools: {web: {x_search: {apiKey: "k"}}}}`, ""},
		{newest, `{tools: {web: {x_search: {apiKey: "k", model: "m"}}}}`, "x_search.model: is not"},
		{"2026.8.1", `{agents: {list: [{id: "a", tools: {exec: {timeoutSec: 1}}}]}}`, ""},
		{newest, `{channels: {telegram: {ofAnotherBuild: 1}}}`, ""},
		{
			newest,
			`{meta: {lastTouchedAt: "x"}, plugins: {installs: {}}, agents: {list: [{id: "a", contextTokens: 9, ` +
				`memorySearch: {}}]}}`,
			"",
		},
		{
			newest,
			`{canvasHost: {enabled: true}, session: {agentToAgent: {}}, tools: {web: {x_search: {}, search: {apiKey: "k"}}}}`,
			"",
		},
		{newest, `{agents: {defaults: {decisionModel: "p/m"}}}`, ""},
		{"2026.9.4", `{agents: {defaults: {decisionModel: "p/m"}}}`, "decisionModel: is not"},
		{unknown, `{novel: 1, agents: {defaults: {sandbox: {novel: 1}}}}`, ""},
		{older, `{agents: {list: [{id: "a", title: "A"}]}}`, "agents.list[0].title: is not"},
		{older, `{agents: {entries: {a: {}}}}`, "whose roster is agents.list"},
		{beta7, `{agents: {entries: {a: {}, b: {}}}}`, ""},
		{beta7, `{agents: {ownership: "explicit", entries: {a: {}, b: {}}}}`, "agents.ownership: is not"},
		{"2026.8.1", `{agents: {ownership: "explicit", entries: {a: {}, b: {}}}}`, ""},
	} {
		_, in := tree{configFile: c.config}.open(t, c.version)
		if (in.ConfigErr == nil) != (c.fault == "") ||
			in.ConfigErr != nil && !strings.Contains(in.ConfigErr.Error(), c.fault) {
			t.Errorf("%s, %s: got %v, want %q", c.version, c.config, in.ConfigErr, c.fault)
		}
	}
}

func TestAStateOfSeveralReleasesTakesTheKeysOfAny(t *testing.T) {
	const ofSeptember, ofAugust = `{gateway: {controlUi: {communityInvite: true}}}`, `{ui: {assistant: {}}}`
	for config, sound := range map[string]bool{ofSeptember: true, ofAugust: true, `{ui: {prefs: {novel: 1}}}`: false} {
		if in := openMarked(t, 15, "", config); (in.ConfigErr == nil) != sound {
			t.Errorf("%s: got %v", config, in.ConfigErr)
		}
	}
}

func TestEveryReleaseHasItsKeys(t *testing.T) {
	for _, version := range release.Versions() {
		own, plugins := release.ConfigKeys(version), release.PluginKeys(version)
		if !own.Top().Field("gateway").Field("auth").Closed || !plugins.Top().Field("channels").Field("telegram").Closed {
			t.Errorf("%s takes any key", version)
		}
		for _, keys := range []release.Keys{own, plugins} {
			for path, entry := range keys {
				if like, ok := strings.CutPrefix(entry, "="); ok && strings.HasPrefix(keys[like], "=") {
					t.Errorf("%s: %s points to another pointer", version, path)
				}
			}
		}
	}
}
