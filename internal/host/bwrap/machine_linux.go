package bwrap

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/mod/semver"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// oldestBubblewrap is the first that has every option which remit uses.
const oldestBubblewrap = "0.5.0"

// usualPath serves a process that has no PATH.
const usualPath = "/usr/local/bin:/usr/bin:/bin"

// machine is where a sandbox is to start.
type machine struct {
	files fs.FS
	// Whether it is to start as root, whom some restrictions spare.
	root bool
}

func thisMachine(how options) machine { return machine{os.DirFS("/"), how.root()} }

func (m machine) read(path string) string {
	data, _ := fs.ReadFile(m.files, path[1:])
	return strings.TrimSpace(string(data))
}

func (m machine) has(path string) bool {
	_, err := fs.Stat(m.files, path[1:])
	return err == nil
}

// findBubblewrap gives the real path of the first on a PATH. It passes over one in a folder that the sandbox could
// write. The places up to it are protected from every other agent, as those of the host's Git and Node.js are.
func findBubblewrap(pathList string, walls input.Walls) (string, bool) {
	for _, folder := range filepath.SplitList(pathList) {
		program, err := exec.LookPath(filepath.Join(folder, "bwrap"))
		if err != nil || !filepath.IsAbs(folder) {
			continue
		}
		program = hostpath.Canon(program)
		if !canWrite(walls, hostpath.Canon(folder)) && !canWrite(walls, filepath.Dir(program)) {
			return program, true
		}
	}
	return "", false
}

func canWrite(walls input.Walls, folder string) bool {
	mount, _ := walls.Covering(folder)
	return mount.Access == input.MountWrite && mount.Kind != input.MountPrivate
}

func (m machine) bubblewrap(pathList string, walls input.Walls) (string, error) {
	if program, ok := findBubblewrap(cmp.Or(pathList, usualPath), walls); ok {
		return program, nil
	}
	return "", &Obstacle{
		Cause:   NoBubblewrap,
		Message: "bubblewrap was not found: PATH has no bwrap, or only one that the agent could change",
		Fix:     m.installStep() + " If it is installed, put its folder on PATH. " + useDocker,
	}
}

var installLines = map[string]string{
	"debian": "sudo apt-get install bubblewrap",
	"ubuntu": "sudo apt-get install bubblewrap",
	"fedora": "sudo dnf install bubblewrap",
	"rhel":   "sudo dnf install bubblewrap",
	"suse":   "sudo zypper install bubblewrap",
	"arch":   "sudo pacman -S bubblewrap",
	"alpine": "sudo apk add bubblewrap",
	"void":   "sudo xbps-install bubblewrap",
	"gentoo": "sudo emerge sys-apps/bubblewrap",
}

func (m machine) installStep() string {
	release, _ := godotenv.Unmarshal(m.read("/usr/lib/os-release") + "\n" + m.read("/etc/os-release"))
	for id := range strings.FieldsSeq(release["ID"] + " " + release["ID_LIKE"]) {
		if line, ok := installLines[id]; ok {
			return "Run `" + line + "`."
		}
	}
	return "Install the system's package of bubblewrap."
}

// obstacle names the cause, given that bubblewrap cannot start even the plainest sandbox.
func (m machine) obstacle(bubblewrap, words string) *Obstacle {
	because := func(cause Cause, message, fix string) *Obstacle {
		return &Obstacle{Cause: cause, Message: message + " (" + words + ")", Fix: fix}
	}
	container := m.has("/.dockerenv") || m.has("/run/.containerenv") || m.has("/run/secrets/kubernetes.io")
	appArmor := !m.root && m.read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1"
	switch {
	case m.read("/proc/sys/user/max_user_namespaces") == "0":
		return because(NamespacesOff, "user namespaces are turned off", sysctlStep("user.max_user_namespaces=15000"))
	case !m.root && m.read("/proc/sys/kernel/unprivileged_userns_clone") == "0":
		return because(NamespacesOff, "only root may make user namespaces",
			sysctlStep("kernel.unprivileged_userns_clone=1"))
	case container && appArmor:
		return because(InContainer, "this container may not make user namespaces",
			containerStep+" AppArmor on its host must allow them too. "+
				sysctlStep("kernel.apparmor_restrict_unprivileged_userns=0"))
	case container:
		return because(InContainer, "this container may not make user namespaces", containerStep)
	case appArmor:
		return because(AppArmor, "AppArmor keeps bubblewrap from making user namespaces", appArmorStep(bubblewrap))
	case slices.Contains(strings.Split(m.read("/proc/self/status"), "\n"), "Seccomp:\t2"):
		return because(UnknownFailure, "bubblewrap cannot start a sandbox under this process's filter of system calls",
			"If systemd runs the Gateway, take RestrictNamespaces and SystemCallFilter out of its unit. "+useDocker)
	}
	return unknownFailure(words)
}

func (m machine) tooOld(version string) *Obstacle {
	if !semver.IsValid("v"+version) || semver.Compare("v"+version, "v"+oldestBubblewrap) >= 0 {
		return nil
	}
	return &Obstacle{
		Cause:   OldBubblewrap,
		Message: "bubblewrap " + version + " is too old: remit needs " + oldestBubblewrap + " or later",
		Fix:     m.installStep() + " If that gives no newer one, upgrade the system. " + useDocker,
	}
}

func unknownFailure(words string) *Obstacle {
	return &Obstacle{Cause: UnknownFailure, Message: "bubblewrap cannot start a sandbox (" + words + ")", Fix: useDocker}
}

const containerStep = "Start the container with `docker run --security-opt seccomp=unconfined " +
	"--security-opt systempaths=unconfined --security-opt apparmor=unconfined`. " +
	"Podman needs `--security-opt unmask=ALL`."

func sysctlStep(setting string) string {
	return "Run `echo " + setting + " | sudo tee -a /etc/sysctl.d/99-remit.conf && sudo sysctl --system`."
}

func appArmorStep(bubblewrap string) string {
	return "Give it a profile: `echo 'abi <abi/4.0>, profile bwrap " + bubblewrap + " flags=(unconfined) { userns, }' | " +
		"sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`."
}
