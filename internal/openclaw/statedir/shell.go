package statedir

import (
	"strings"

	"github.com/remit/remit/internal/shell"
)

// Shell builds commands for this installation and its engine.
func (s State) Shell() (sh shell.Shell) {
	if s.Profile != "" {
		sh.Installation += shell.Assignment("OPENCLAW_PROFILE", s.Profile)
	}
	if s.Home != s.UserHome {
		sh.Installation += shell.Assignment("OPENCLAW_HOME", s.Home)
	}
	if s.Dir != (State{Home: s.Home}).environmentDir() {
		sh.Installation += shell.Assignment("OPENCLAW_STATE_DIR", s.Dir)
	}
	if s.ConfigPath != s.usualConfig() {
		sh.Installation += shell.Assignment("OPENCLAW_CONFIG_PATH", s.ConfigPath)
	}
	// An address with a password is left to the user's own environment.
	if host := s.getenv("DOCKER_HOST"); host != "" && !hasPassword(host) {
		sh.Docker = shell.Assignment("DOCKER_HOST", host)
	}
	return sh
}

// hasPassword needs no parser, since an address that cannot be parsed may have one too.
func hasPassword(address string) bool {
	login := address[:max(strings.LastIndex(address, "@"), 0)]
	return strings.Contains(strings.Replace(login, "://", "", 1), ":")
}

// Shell is that of the state that the location leads to. Where there is none, its commands name none.
func (loc Location) Shell() shell.Shell {
	state, err := Locate(loc)
	if err != nil {
		return shell.Shell{}
	}
	return state.Shell()
}
