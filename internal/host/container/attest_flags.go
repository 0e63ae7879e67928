package container

import (
	"slices"
	"strings"
)

// The flags of "podman create" that grant nothing, or whose effect is compared by a setting of its own.
const (
	plainSwitches = `--init --read-only --read-only-tmpfs --http-proxy --detach -d --rm --replace --quiet -q
		--interactive -i --tty -t`
	plainFlags = `--name --label -l --hostname -h --pull --log-driver --log-opt --stop-signal --stop-timeout --tmpfs
		--network --net --user -u --userns --cap-drop --cap-add --dns --add-host --pids-limit --memory -m --memory-swap
		--cpus --ulimit --workdir -w --env -e --env-file --entrypoint --restart --shm-size`
)

// furtherFlags names the flags with which a Podman container was created and that OpenClaw does not
// pass. Podman's API shows the effect of many, such as unmasked paths, sysctls and overlays, nowhere else.
// No value is given, since it could be a secret.
func (a *attestation) furtherFlags() (further []string) {
	command := a.podman.Config.CreateCommand
	start := slices.IndexFunc(command, func(word string) bool { return word == "create" || word == "run" })
	if start < 0 {
		return nil
	}
	switches, flags := strings.Fields(plainSwitches), strings.Fields(plainFlags)
	for i := start + 1; i < len(command) && strings.HasPrefix(command[i], "-"); i++ {
		name, value, joined := strings.Cut(command[i], "=")
		if !strings.HasPrefix(name, "--") && len(name) > len("-e") {
			name, value, joined = name[:2], command[i][2:], true
		}
		if slices.Contains(switches, name) {
			continue
		}
		if !joined && i+1 < len(command) && !strings.HasPrefix(command[i+1], "--") {
			i++
			value = command[i]
		}
		if !slices.Contains(flags, name) && !a.isPlain(name, value) {
			further = append(further, name)
		}
	}
	return further
}

// isPlain judges the flags that OpenClaw passes, but only with certain values.
func (a *attestation) isPlain(name, value string) bool {
	switch name {
	case "--gpus":
		return value == a.gpus
	case "--security-opt":
		kind, _, _ := strings.Cut(securityOption(value), "=")
		return kind == "no-new-privileges" || kind == "seccomp" || kind == "apparmor"
	case "--volume", "-v":
		_, _, options, _ := splitBind(value)
		_, err := ParseBind(value)
		odd := func(option string) bool { return !slices.Contains([]string{"", "ro", "rw", "z", "Z"}, option) }
		return slices.Contains(a.want.Binds, value) || err == nil && !slices.ContainsFunc(strings.Split(options, ","), odd)
	}
	return false
}
