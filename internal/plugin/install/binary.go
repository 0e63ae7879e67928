package install

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
)

const module = "github.com/remit/remit/"

// chooseBinary takes the binary given, else the stored one while it is sound, else the running one.
func (p *Plan) chooseBinary(ctx context.Context, given, stored string) (string, error) {
	self, err := os.Executable()
	if err != nil && given == "" {
		return "", fmt.Errorf("name the remit binary with --binary: %w", err)
	}
	// A package manager's link outlives the versioned file behind it.
	if link, err := exec.LookPath(os.Args[0]); err == nil && hostpath.SameFile(link, self) {
		if absolute, err := filepath.Abs(link); err == nil {
			self = absolute
		}
	}
	path := self
	switch {
	case given != "":
		path = p.in.State.Resolve(given)
	case filepath.IsAbs(stored) && p.checkBinary(ctx, stored) == nil:
		if !hostpath.SameFile(stored, self) {
			p.Notes = append(p.Notes, fmt.Sprintf("the plugin keeps running %s; for this remit, add --binary %s", stored, self))
		}
		return stored, nil
	}
	if err := p.checkBinary(ctx, path); err != nil {
		return "", fmt.Errorf("the Gateway cannot use %s: %w", path, err)
	}
	return path, nil
}

func (p *Plan) checkBinary(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return errors.New("there is no such file")
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a file")
	case regexp.MustCompile(`/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`).MatchString(filepath.ToSlash(hostpath.Canon(path))):
		return errors.New("it is a temporary file of go run; build or install remit, and run that")
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o002 != 0:
		return errors.New("every user may rewrite it; chmod o-w mends that")
	}
	if err := checkBuild(path); err != nil {
		return err
	}
	if err := p.checkOutOfReach(path); err != nil {
		return err
	}
	return p.tryBinary(ctx, path)
}

func checkBuild(path string) error {
	build, err := buildinfo.ReadFile(path)
	if errors.Is(err, os.ErrPermission) {
		return err
	}
	if err != nil || !strings.HasPrefix(build.Path, module) {
		return errors.New("it is not remit")
	}
	settings := map[string]string{}
	for _, setting := range build.Settings {
		settings[setting.Key] = setting.Value
	}
	if built, here := settings["GOOS"]+"/"+settings["GOARCH"], runtime.GOOS+"/"+runtime.GOARCH; built != here {
		return fmt.Errorf("it is built for %s, and this is %s.\n%s", built, here, composeRecipe)
	}
	return nil
}

// checkOutOfReach refuses a binary, or a link to one, that an agent could replace with its own judge.
func (p *Plan) checkOutOfReach(path string) error {
	for _, agent := range p.in.Config.Roster {
		if agent.Sandbox.Mode == "all" && agent.Sandbox.WorkspaceAccess != "rw" {
			continue
		}
		workspace := hostpath.Canon(agent.Workspace)
		inside := hostpath.Contains(workspace, hostpath.Canon(path))
		for dir := path; dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			inside = inside || hostpath.Contains(workspace, hostpath.Canon(dir))
		}
		if inside {
			return fmt.Errorf("agent %s can rewrite it in its workspace %s; move it to a place such as /usr/local/bin",
				agent.ID, agent.Workspace)
		}
	}
	return nil
}

// tryBinary runs it as the Gateway's user, taken to be the state directory's owner.
// That finds what no look at the file would: a closed folder above it, a noexec mount, an older remit.
func (p *Plan) tryBinary(ctx context.Context, path string) error {
	state, err := os.Stat(p.in.State.Dir)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "plugin", "--help")
	fileowner.RunAs(cmd, state)
	err = cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		return fmt.Errorf("it does not answer to remit plugin (%w), so it may be an older remit", err)
	} else if err != nil {
		return fmt.Errorf("the owner of the state directory cannot run it: %w", err)
	}
	return nil
}
