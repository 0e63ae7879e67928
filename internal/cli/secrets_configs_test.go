//go:build slow && unix

package cli

import (
	"os"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func everyBrokenConfig(t *testing.T, original *site) {
	const syntax = `openclaw\.json:\d+:\d+: not valid JSON5`
	docker := func(settings string) string { return `{agents: {defaults: {sandbox: {docker: {` + settings + `}}}}}` }
	for name, v := range map[string]variant{
		"unquoted token":                {config: `{gateway: {auth: {token: «it»}}}`, shows: syntax},
		"token that starts as a number": {config: `{gateway: {auth: {token: 0x«it»}}}`, shows: syntax},
		"token with no closing quote":   {config: "{gateway: {auth: {token: \"«it»}}\n}", shows: syntax},
		"token with a bad escape":       {config: `{gateway: {auth: {token: "\u«it»"}}}`, shows: syntax},
		"token with no colon":           {config: `{gateway: {auth: {token "«it»"}}}`, shows: syntax},
		"token with no key":             {config: `{gateway: {auth: {"«it»"}}}`, shows: syntax},
		"token before a missing comma":  {config: `{gateway: {auth: {token: "«it»" mode: "token"}}}`, shows: syntax},
		"token after a missing comma":   {config: `{list: ["a" "«it»"]}`, shows: syntax},
		"token in an open comment":      {config: `{/* «it»`, shows: syntax},
		"token at a sudden end":         {config: `{gateway: {auth: {token: "«it»`, shows: syntax},
		"token after the end":           {config: `{} "«it»"`, shows: `exactly one value`},
		"token as the whole config":     {config: `"«it»"`, shows: `must be an object`},
		"token beside bad bytes":        {config: "{gateway: \xff\x00«it»}", shows: syntax},
		"token in a broken include": {
			config: `{gateway: {$include: "gateway.json5"}}`, files: files{"state/gateway.json5": `{token: «it»}`},
			shows: `gateway\.json5:1:\d+: not valid`,
		},
		"value in an included .env": {
			config: `{env: {$include: ".env"}}`, files: files{"state/.env": "A=«it»"}, shows: `\.env:1:\d+: not valid`,
		},
		"token beside a missing include": {
			config: `{gateway: {$include: "gone", token: "«it»"}}`, shows: `gone: cannot be read`,
		},
		"env value as a list":             {config: docker(`env: {A: ["«it»"]}`), shows: `env\.A: must be a string`},
		"env as a list":                   {config: docker(`env: ["A=«it»"]`), shows: `env: must be an object`},
		"env value in its name":           {config: docker(`env: {"A=«it»": ""}`), shows: `needs a name`},
		"env value of two lines":          {config: docker(`env: {A: "«it»\n«it»"}`), shows: `must be one line`},
		"env value with bad bytes":        {config: docker("env: {A: '«it»\xff'}"), shows: `not UTF-8`},
		"env value under a misspelt key":  {config: docker(`evn: {A: "«it»"}`), shows: `evn: is not a setting`},
		"env value under a repeated key":  {config: docker(`env: {A: "«it»"}, env: "«it»"`), shows: `env: must be an object`},
		"value beside a missing variable": {config: docker(`binds: ["${UNSET}«it»:/a"]`), shows: `absolute host path`},
		"variable in a closed setting": {
			config: `{tools: {profile: "${IT}"}}`, environ: "IT=«it»", shows: `profile: must be`,
		},
		"value in env.vars as an object": {
			config: `{env: {vars: {A: {value: "«it»"}}}}`, shows: `vars\.A: must be a string`,
		},
	} {
		v.try(t, original, name, func(t *testing.T, s *site, _ string) { readConfig(t, s, v.shows) })
	}

	for name, mark := range map[string]unicode.BOMPolicy{
		"token in UTF-16": unicode.UseBOM, "token in UTF-16 with no mark": unicode.IgnoreBOM,
	} {
		variant{config: `{gateway: {auth: {token: «it»}}}`}.try(t, original, name, func(t *testing.T, s *site, _ string) {
			text, err := os.ReadFile(s.path("state/openclaw.json"))
			check(t, err)
			text, err = unicode.UTF16(unicode.LittleEndian, mark).NewEncoder().Bytes(text)
			check(t, err)
			check(t, os.WriteFile(s.path("state/openclaw.json"), text, 0o600))
			readConfig(t, s, syntax)
		})
	}

	// The error is one text, which takes these ways out besides.
	variant{config: docker(`env: ["A=«it»"]`)}.try(t, original, "env value in any report",
		func(t *testing.T, s *site, _ string) {
			s.runAll(t, "env: must be an object", []step{
				{line: "check free", exit: 1}, {line: "check free --input"}, {line: "audit --format html", exit: 1}, {
					line: "audit --format sarif", exit: 1,
				},
				{line: "sandbox --agent main --session k", exit: 2}, {line: "plugin status", exit: 1},
				{line: "workboard dispatch", exit: 2},
				{line: "rpc", stdin: `{"type": "req", "id": "1", "method": "remit.card", "params": {"id": "free"}}`},
			})
			s.run(t, step{line: "plugin hook --stay", stdin: hookRequest, shows: `config\.invalid`})
		})

	// The config loads, and only the command that needs this part of it comes across the secret.
	for name, c := range map[string]struct {
		config string
		step   step
	}{
		"token in place of the port": {
			`{gateway: {port: "«it»"}}`, step{line: "workboard start free", exit: 2, shows: `gateway\.port has the wrong type`},
		},
		"key in place of a list": {
			`{plugins: {allow: "«it»"}}`, step{line: "plugin install", exit: 2, shows: `plugins\.allow has the wrong type`},
		},
		"key in the plugin's entry": {
			`{plugins: {entries: {remit: {config: {key: "«it»"}}}}}`,
			step{line: "plugin install --json", shows: `set plugins\.entries\.remit`},
		},
	} {
		variant{config: c.config}.try(t, original, name, func(t *testing.T, s *site, _ string) { s.run(t, c.step) })
	}
}

// readConfig meets a config's error as a finding, and as a failure.
func readConfig(t *testing.T, s *site, shows string) {
	t.Helper()
	s.runAll(t, shows, []step{{line: "doctor", exit: 1}, {line: "plugin install --dry-run --json", exit: 2}})
}
