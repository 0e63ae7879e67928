package container

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

func (a *attestation) process() {
	a.add("user", cmp.Or(a.expected.User(), a.image.user), a.live.User)
	a.add("working directory", path.Clean(a.want.Workdir), path.Clean(a.config.WorkingDir))
	a.add("init", strconv.FormatBool(a.expected.plan.recipe.Init), strconv.FormatBool(valueOf(a.host.Init)))
	// A command line can hold a secret, so a foreign one is not shown.
	command := func(name, expected string, same bool) {
		if !same {
			a.add(name, expected, "another")
		}
	}
	command("command", "sleep infinity", slices.Equal(a.config.Cmd, []string{"sleep", "infinity"}))
	command("entrypoint", "the image's", slices.Equal(a.config.Entrypoint, a.image.entrypoint))
	command("health check", "the image's", slices.Equal(valueOf(a.config.Healthcheck).Test, a.image.healthcheck))
	const asConfigured = "as configured"
	a.add("environment", asConfigured, cmp.Or(setOf(a.environmentChanges()), asConfigured))
}

func (a *attestation) configuredEnvironment() (configured []string) {
	for name, value := range a.want.Env {
		name = strings.TrimSpace(name)
		if name != "" && !strings.Contains(value, "\x00") {
			configured = append(configured, name+"="+value)
		}
	}
	return configured
}

func (a *attestation) wantedEnvironment() map[string]string {
	return variables(a.image.env, a.configuredEnvironment(), []string{"OPENCLAW_CLI=1"})
}

// environmentChanges names the variables that differ, and never gives a value.
func (a *attestation) environmentChanges() []string {
	want, got, own := a.wantedEnvironment(), variables(a.config.Env), variables(a.configuredEnvironment())

	var changes []string
	for name := range want {
		if _, present := got[name]; !present {
			changes = append(changes, name+" missing")
		}
	}
	for name, value := range got {
		wanted, known := want[name]
		_, isOwn := own[name]
		switch {
		case known && wanted == value, !isOwn && a.isClientProxy(name, value):
		case known:
			changes = append(changes, name+" changed")
		default:
			changes = append(changes, name+" added")
		}
	}
	return changes
}

func variables(lists ...[]string) map[string]string {
	values := map[string]string{}
	for _, entry := range slices.Concat(lists...) {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	return values
}
