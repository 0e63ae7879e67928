package container

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/image"
)

// imageDefaults is what an image gives its containers.
type imageDefaults struct {
	env, entrypoint, healthcheck []string
	volumes                      map[string]bool
}

func newImage(reply image.InspectResponse) Image {
	defaults := &imageDefaults{volumes: map[string]bool{}}
	if config := reply.Config; config != nil {
		defaults.env, defaults.entrypoint, defaults.healthcheck = config.Env, config.Entrypoint, valueOf(config.Healthcheck).Test
		for target := range config.Volumes {
			defaults.volumes[path.Clean(target)] = true
		}
	}
	return Image{ID: reply.ID, defaults: defaults}
}

func (a *attestation) process() {
	a.add("user", a.expected.User(), a.live.User)
	a.add("working directory", path.Clean(a.want.Workdir), path.Clean(a.config.WorkingDir))
	a.add("init", "true", strconv.FormatBool(valueOf(a.host.Init)))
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

// environmentChanges names the variables that differ, and never gives a value.
func (a *attestation) environmentChanges() []string {
	var configured []string
	for name, value := range a.want.Env {
		if name = strings.TrimSpace(name); name != "" && !strings.Contains(value, "\x00") {
			configured = append(configured, name+"="+value)
		}
	}
	want, got := variables(a.image.env, configured, []string{"OPENCLAW_CLI=1"}), variables(a.config.Env)
	own := variables(configured)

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
