// Package statedir finds OpenClaw's state directory, names the files in it, and takes the locks by which a writer
// keeps OpenClaw out. Start with [Locate].
package statedir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Location says how to find an installation. The zero value finds it as OpenClaw does.
type Location struct {
	StateDir string            // overrides the environment
	Profile  string            // OpenClaw's --profile; overrides the environment
	Environ  []string          // KEY=value pairs; nil means the process's
	WorkDir  string            // where relative paths start; empty means the process's
	Proposed string            // a config file to read in place of the installation's
	Drafts   map[string]string // texts to read in place of config files, by path

	ProposedGrants string // a grants file to read in place of the installation's
}

// State is a state directory that exists, with the surroundings in which it was found.
// Its paths are absolute but keep their symlinks, because OpenClaw hashes them as spelt.
type State struct {
	Dir        string
	ConfigPath string // need not exist
	Proposed   string // the file that is read in its place, if any
	Drafts     map[string]string
	Home       string // OpenClaw's home: OPENCLAW_HOME, else UserHome
	UserHome   string
	Profile    string // empty for the default profile
	WorkDir    string
	Env        map[string]string

	ProposedGrants string // the file that is read in place of the grants, if any

	Implicit bool // neither a flag nor OPENCLAW_STATE_DIR named Dir
}

var profileName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// Locate finds the state directory. One that does not exist is an error.
func Locate(loc Location) (State, error) {
	if loc.StateDir != "" && loc.Profile != "" {
		return State{}, errors.New("give a state directory or a profile, not both")
	}
	if loc.Profile != "" && !profileName.MatchString(loc.Profile) {
		return State{}, fmt.Errorf("profile %q may hold only letters, digits, _ and -", loc.Profile)
	}
	s, err := surroundings(loc)
	if err != nil {
		return State{}, err
	}

	configPath := s.getenv("OPENCLAW_CONFIG_PATH")
	switch {
	case loc.StateDir != "":
		// The environment's config belongs to the environment's state directory.
		s.Dir = s.Resolve(loc.StateDir)
		if s.Dir != s.environmentDir() {
			configPath = ""
		}
	case loc.Profile != "":
		s.Profile, configPath = namedProfile(loc.Profile), ""
		s.Dir = s.ProfileDir()
	default:
		s.Dir, s.Implicit = s.environmentDir(), s.getenv("OPENCLAW_STATE_DIR") == ""
	}

	switch info, err := os.Stat(s.Dir); {
	case errors.Is(err, fs.ErrNotExist):
		return State{}, fmt.Errorf("state directory %s does not exist; name yours with --state-dir or --profile", s.Dir)
	case err != nil:
		return State{}, fmt.Errorf("state directory: %w", err)
	case !info.IsDir():
		return State{}, fmt.Errorf("state directory %s is not a directory", s.Dir)
	}

	if configPath != "" {
		s.ConfigPath = s.Resolve(configPath)
	} else {
		s.ConfigPath = s.usualConfig()
	}
	if loc.Proposed != "" {
		s.Proposed = s.Resolve(loc.Proposed)
		if _, err := os.Stat(s.Proposed); err != nil {
			return State{}, fmt.Errorf("the proposed config: %w", err)
		}
	}
	if loc.ProposedGrants != "" {
		s.ProposedGrants = s.Resolve(loc.ProposedGrants)
		if _, err := os.Stat(s.ProposedGrants); err != nil {
			return State{}, fmt.Errorf("the proposed grants: %w", err)
		}
	}
	return s, nil
}

func (s State) usualConfig() string {
	return firstExisting(s.Path("openclaw.json"), s.Path("clawdbot.json"))
}

func surroundings(loc Location) (State, error) {
	workDir, err := filepath.Abs(loc.WorkDir)
	if err != nil {
		return State{}, fmt.Errorf("working directory: %w", err)
	}
	if loc.Environ == nil {
		loc.Environ = os.Environ()
	}
	s := State{WorkDir: workDir, Drafts: loc.Drafts, Env: make(map[string]string, len(loc.Environ))}
	for _, pair := range loc.Environ {
		if name, value, ok := strings.Cut(pair, "="); ok {
			s.Env[name] = value
		}
	}
	s.UserHome = s.Resolve(cmp.Or(s.getenv("HOME"), s.getenv("USERPROFILE"), workDir))
	s.Home = s.UserHome
	if home := s.getenv("OPENCLAW_HOME"); home != "" {
		s.Home = s.Resolve(home)
	}
	s.Profile = namedProfile(s.getenv("OPENCLAW_PROFILE"))
	return s, nil
}

func namedProfile(name string) string {
	if strings.EqualFold(name, "default") {
		return ""
	}
	return name
}

// ProfileDir is where the profile keeps its state unless another directory is named.
func (s State) ProfileDir() string {
	if s.Profile == "" {
		return filepath.Join(s.Home, ".openclaw")
	}
	return filepath.Join(s.Home, ".openclaw-"+s.Profile)
}

func (s State) getenv(name string) string { return strings.TrimSpace(s.Env[name]) }

func (s State) environmentDir() string {
	if dir := s.getenv("OPENCLAW_STATE_DIR"); dir != "" {
		return s.Resolve(dir)
	}
	return firstExisting(filepath.Join(s.Home, ".openclaw"), filepath.Join(s.Home, ".clawdbot"))
}

// firstExisting returns preferred unless only fallback exists.
func firstExisting(preferred, fallback string) string {
	if _, err := os.Stat(preferred); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(fallback); err == nil {
			return fallback
		}
	}
	return preferred
}

// Resolve makes a path from the config or the environment absolute, without reading symlinks.
func (s State) Resolve(path string) string {
	path = strings.TrimSpace(path)
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return filepath.Join(s.Home, path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.WorkDir, path)
}

// Path joins slash-separated names onto the state directory.
func (s State) Path(names ...string) string {
	return filepath.Join(s.Dir, filepath.Join(names...))
}

// Files and folders of a state directory, for [State.Path].
const (
	BoardDB  = "plugins/workboard/workboard.sqlite"
	SharedDB = "state/openclaw.sqlite"
	RemitDir = "remit"
	GateDir  = RemitDir + "/plugin"
	// CellsDir has the /tmp and the home of each confined session. What is in those is the agents' doing.
	CellsDir = RemitDir + "/sandboxes"

	// The databases of old releases, which a migration retires.
	EntriesSidecar = "plugin-state/state.sqlite"
	FlowsSidecar   = "flows/registry.sqlite"
	TasksSidecar   = "tasks/runs.sqlite"
)

// SandboxSkills is where OpenClaw mounts, read-only and in a sandbox's workspace, the skills that lie elsewhere.
const SandboxSkills = ".openclaw/sandbox-skills"

// WritableDBs lists the databases that remit may write, each source of a migration before its target.
var WritableDBs = []string{EntriesSidecar, FlowsSidecar, TasksSidecar, SharedDB, BoardDB}

// EnvFiles lists the files of variables that the Gateway reads wherever it was started.
func (s State) EnvFiles() []string {
	files := []string{s.Path(".env")}
	if s.Dir == filepath.Join(s.Home, ".openclaw") {
		files = append(files, filepath.Join(s.Home, ".config", "openclaw", "gateway.env"))
	}
	return files
}

// GateFolder is where remit installs its plugin.
func (s State) GateFolder() string { return s.Path(GateDir) }
