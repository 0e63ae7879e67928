package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const (
	imageHome = "/home/node" // in OpenClaw's container image

	composeRecipe = `For a Gateway in a container, mount a Linux build of remit into the service:
    volumes:
      - /opt/remit/remit:/usr/local/bin/remit:ro
and install from inside it:
    docker compose up -d openclaw-gateway
    docker compose exec openclaw-gateway remit plugin install --path-map HOST_STATE_DIR=/home/node/.openclaw`
)

// checkSameView refuses to install from outside the Gateway's container: the paths
// written would be the host's, and the binary could not be tried where it has to run.
func (p *Plan) checkSameView(paths hostpath.Map) error {
	dir := p.in.State.Dir
	if stored := p.block.stored.StateDir; stored != "" && !hostpath.SameFile(p.in.State.Resolve(stored), dir) {
		return fmt.Errorf("the plugin was installed where this state directory is %s, not %s.\n"+
			"If it has moved, run %s first.\n%s", stored, dir, p.in.State.Shell().Remit("plugin uninstall"), composeRecipe)
	}
	if seen := paths.ToGateway(dir); paths.ToEngine(dir) == dir && !hostpath.SameFile(seen, dir) {
		return fmt.Errorf("by the path map this is the host, and the Gateway knows %s as %s.\n%s", dir, seen, composeRecipe)
	}
	if lock, seen := foreignLock(dir); lock != "" {
		return fmt.Errorf("the Gateway knows this state directory as %s, which is not on this machine.\n"+
			"If no Gateway runs and the directory has moved, delete %s.\n%s", seen, lock, composeRecipe)
	}
	if _, err := os.Stat(imageHome); err != nil {
		for _, agent := range p.in.Config.Roster {
			if strings.Contains(filepath.ToSlash(agent.Workspace), imageHome+"/.openclaw/") &&
				!hostpath.Contains(dir, agent.Workspace) {
				return fmt.Errorf("agent %s works in %s, which is a path in OpenClaw's container and not on this machine.\n%s",
					agent.ID, agent.Workspace, composeRecipe)
			}
		}
	}
	return nil
}

// foreignLock finds a Gateway's lock file that names the state directory by a path which does not exist here.
func foreignLock(dir string) (path, stateDir string) {
	names, _ := fs.Glob(os.DirFS(dir), "tmp/openclaw*/gateway.state.lock") // the pattern is sound
	for _, name := range names {
		path = filepath.Join(dir, name)
		var lock struct {
			StateDir string `json:"stateDir"`
		}
		if !statedir.ReadLock(path, &lock) || lock.StateDir == "" {
			continue
		}
		if _, err := os.Stat(lock.StateDir); errors.Is(err, fs.ErrNotExist) {
			return path, lock.StateDir
		}
	}
	return "", ""
}
