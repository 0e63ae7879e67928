package cell

import (
	"cmp"
	"maps"
	"os"
	"os/user"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/remit/remit/internal/input"
)

// A variable of the keeping process enters only if one of these lists names it.
var (
	plainVariables = []string{
		"LANG", "LANGUAGE", "LC_ALL", "LC_ADDRESS", "LC_COLLATE", "LC_CTYPE", "LC_IDENTIFICATION", "LC_MEASUREMENT",
		"LC_MESSAGES", "LC_MONETARY", "LC_NAME", "LC_NUMERIC", "LC_PAPER", "LC_TELEPHONE", "LC_TIME", "TZ", "TERM",
		"COLORTERM", "NO_COLOR", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
	}
	// These need the network, and an address with no credentials. Each has a twin in lower case.
	proxyVariables = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}
	// These enter if the sandbox has the path that they name. Some tools look in the home when theirs is not set,
	// so those have their usual place in the user's.
	toolchainVariables = map[string]string{
		"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv", "RBENV_ROOT": ".rbenv", "NVM_DIR": ".nvm",
		"VOLTA_HOME": ".volta", "SDKMAN_DIR": ".sdkman", "ASDF_DATA_DIR": ".asdf", "MISE_DATA_DIR": ".local/share/mise",
		"GOROOT": "", "JAVA_HOME": "", "DOTNET_ROOT": "", "ANDROID_HOME": "", "CONDA_PREFIX": "", "VIRTUAL_ENV": "",
		"SSL_CERT_FILE": "", "SSL_CERT_DIR": "", "CURL_CA_BUNDLE": "", "REQUESTS_CA_BUNDLE": "",
		"NODE_EXTRA_CA_CERTS": "", "GIT_SSL_CAINFO": "", "LOCALE_ARCHIVE": "",
	}
)

var (
	systemPath = []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}
	// Where pip, go and cargo put what the session installs.
	ownPath = []string{input.SandboxHome + "/.local/bin", input.SandboxHome + "/go/bin", input.SandboxHome + "/.cargo/bin"}
)

// environment builds a command's variables from nothing.
func (c *Cell) environment(has reach, cmd Command) (pairs []string) {
	env := map[string]string{
		"PATH": strings.Join(c.searchPath(has, cmd), ":"), "HOME": input.SandboxHome, "TMPDIR": "/tmp", "PWD": cmd.Dir,
		"USER": userName(), "LOGNAME": userName(), "LANG": "C.UTF-8",
		"GIT_TEMPLATE_DIR": path.Join(input.SandboxHome, gitTemplate),
	}
	if has.over("/tmp").Access != input.MountWrite {
		env["TMPDIR"] = "/dev/shm" // a grant to read the host's /tmp has taken the place of the session's
	}
	for _, name := range plainVariables {
		if value := c.state.Env[name]; value != "" {
			env[name] = value
		}
	}
	if cmd.Terminal {
		env["TERM"] = cmp.Or(env["TERM"], "xterm-256color")
	}
	for _, upper := range proxyVariables {
		for _, name := range []string{upper, strings.ToLower(upper)} {
			if value := c.state.Env[name]; has.Network && value != "" && !strings.ContainsAny(value, "@?") {
				env[name] = value
			}
		}
	}
	for name, usual := range toolchainVariables {
		place := c.state.Env[name]
		if place == "" && usual != "" {
			place = path.Join(c.userHome, usual)
		}
		if place != "" && has.hasOfHost(place) {
			env[name] = place
		}
	}
	// With no network, the session's own cache of modules could never be filled.
	modules := cmp.Or(c.state.Env["GOMODCACHE"], path.Join(c.userHome, "go/pkg/mod"))
	if !has.Network && has.hasOfHost(modules) {
		env["GOMODCACHE"] = modules
	}
	maps.Copy(env, cmd.Env)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		pairs = append(pairs, name+"="+env[name])
	}
	return pairs
}

// hostPath gives the folders in which the command would look for a program if it had no sandbox.
func (c *Cell) hostPath(cmd Command) []string {
	folders := slices.Concat(cmd.PathPrepend, strings.Split(c.state.Env["PATH"], ":"))
	return slices.DeleteFunc(folders, func(folder string) bool { return !path.IsAbs(folder) })
}

func (c *Cell) searchPath(has reach, cmd Command) (folders []string) {
	for _, folder := range slices.Concat(c.hostPath(cmd), systemPath) {
		// One that is not there yet counts, since the command may make it.
		if !slices.Contains(folders, folder) && showsHost(has.over(has.resolve(folder))) {
			folders = append(folders, folder)
		}
	}
	return append(folders, ownPath...)
}

var userName = sync.OnceValue(func() string {
	id := strconv.Itoa(os.Getuid())
	account, err := user.LookupId(id)
	if err != nil {
		return id
	}
	return account.Username
})
