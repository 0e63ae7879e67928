package cell

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

const (
	maxExplanations = 3
	maxListed       = 6
	maxPathBytes    = 300

	// workspaceKind is that of the held path.
	workspaceKind = "workspace"
)

// note explains the failures in a command's output that its walls can have caused. The output is only text that the
// command chose, and nothing outside the walls is looked at, so the note is the same whether a
// hidden file exists or not.
func (r running) note(output string, exit int) (lines []string) {
	for _, sign := range signsIn(output) {
		if line := r.explain(sign, exit); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if lines == nil {
		return nil
	}
	return append(lines[:min(len(lines), maxExplanations)], r.summary())
}

func (r running) explain(sign sign, exit int) string {
	network := policy.Wanted{Option: "network"}
	switch {
	case sign.symptom == offline && !r.has.Network:
		return "this agent's commands have no network. " + r.ask(network)
	case sign.symptom == refused && !r.has.Network && exit != 0:
		return "this agent's commands have no network, so localhost has only what the same command started. " + r.ask(network)
	case sign.symptom == noProgram:
		return r.explainProgram()
	case sign.symptom == offline || sign.symptom == refused:
		return ""
	}
	for _, spelling := range sign.paths {
		if name := r.locate(spelling); name != "" {
			writes := sign.symptom == unwritten || sign.creates || r.redirectsTo(spelling)
			if line := r.explainPath(name, sign, writes); line != "" {
				return line
			}
		}
	}
	if sign.symptom == unwritten {
		return "the command tried to change something that is read-only or guarded for this agent"
	}
	return ""
}

// locate gives the path in the sandbox that a spelling stands for, or "" if that cannot be told.
func (r running) locate(spelling string) string {
	switch {
	case len(spelling) > maxPathBytes || strings.Contains(spelling, "://") || spelling != term.Clean(spelling):
		return ""
	case strings.HasPrefix(spelling, "~/"):
		return r.has.resolve(input.SandboxHome + spelling[1:])
	case path.IsAbs(spelling):
		return r.has.resolve(spelling)
	}
	// Git names its files from the top of the checkout, wherever that is.
	if top, rest, _ := strings.Cut(spelling, "/"); top == ".git" {
		inGit, _, _ := strings.Cut(rest, "/")
		for _, mount := range r.has.Mounts {
			if mount.Kind == input.MountGit && strings.HasSuffix(mount.Path, "/.git/"+inGit) && r.movesAbout() {
				return mount.Path
			}
		}
	}
	if strings.HasPrefix(spelling, "../") && r.movesAbout() {
		return ""
	}
	return r.has.resolve(r.cmd.Dir + "/" + spelling)
}

// movesAbout reports whether a relative path in the output may start elsewhere than in the command's folder.
func (r running) movesAbout() bool {
	words := strings.FieldsFunc(strings.Join(r.cmd.Argv, " "), func(c rune) bool {
		return strings.ContainsRune(" \t\n;&|('\"", c)
	})
	return slices.Contains(words, "cd") || slices.Contains(words, "pushd") || slices.Contains(words, "-C")
}

// redirectsTo tells what bash does not, which says the same of a file to read and a file to write.
func (r running) redirectsTo(spelling string) bool {
	script := strings.NewReplacer(" ", "", `"`, "", "'", "", "$HOME", input.SandboxHome, "~", input.SandboxHome)
	return strings.Contains(script.Replace(strings.Join(r.cmd.Argv, " ")), ">"+script.Replace(spelling))
}

func (r running) explainPath(name string, sign sign, writes bool) string {
	mount := r.has.over(name)
	switch {
	case isGiven(mount) && !r.has.exists(mount.Path):
		return mount.Path + " is granted, but is not there, and no command can make it. Ask your operator to create it"
	case isSandboxOwn(name) || sign.symptom == taken:
		return ""
	case mount.Kind == input.MountPrivate:
		return r.explainPrivate(name, mount, sign, writes)
	case !mount.Shows():
		return r.explainOutside(name, sign, writes)
	case sign.symptom == unwritten:
		return r.explainUnwritten(name, mount, sign)
	}
	return ""
}

// isSandboxOwn is true of what no grant could change.
func isSandboxOwn(name string) bool {
	top, _, _ := strings.Cut(name[1:], "/")
	return slices.Contains([]string{"", "proc", "dev", "sys"}, top)
}

// explainPrivate is for a path in the session's /tmp or home, by which the command may have meant the host's.
func (r running) explainPrivate(name string, mount input.Mount, sign sign, writes bool) string {
	nearest := name
	for nearest != mount.Path && !r.has.exists(nearest) {
		nearest = path.Dir(nearest)
	}
	onlyLeadsToMounts := nearest == mount.Path || len(r.has.below(nearest)) > 0
	if !onlyLeadsToMounts || nearest == name {
		return ""
	}
	if mount.Path != input.SandboxHome {
		return "/tmp is this session's own, and the host's " + r.explainOutside(name, sign, writes)
	}
	usersOwn := r.has.resolve(r.cell.userHome + strings.TrimPrefix(name, input.SandboxHome))
	if !showsHost(r.has.over(usersOwn)) {
		return "~ is this session's own home, and the user's " + r.explainOutside(usersOwn, sign, writes)
	}
	if r.has.exists(usersOwn) {
		return "~ is this session's own home. The user's file of that name is " + usersOwn
	}
	return ""
}

func (r running) explainOutside(name string, sign sign, writes bool) string {
	switch reachOf(slices.Concat(r.has.Withheld, r.has.Mounts)).over(name).Kind {
	case input.MountNever:
		return name + " is hidden by the grants' list `never`, so do not look for another way to it"
	case input.MountProtected:
		return name + " is protected, as is all that the host loads, runs or keeps secret. No wider grant gives it"
	}
	return name + " is outside this agent's grants. " + r.ask(r.wanted(name, sign, writes))
}

func (r running) explainUnwritten(name string, mount input.Mount, sign sign) string {
	switch {
	case mount.Kind == input.MountGit:
		return mount.Path + " is read-only under every grant, since Git or OpenClaw would run what it says on the host. " +
			"So git config, git remote add and push -u fail there. Use `git -c KEY=VALUE`, or work in a clone"
	case mount.Kind == input.MountProvided:
		return mount.Path + " holds skills or attachments, which are read-only under every grant"
	case mount.Kind == input.MountSystem || mount.Kind == input.MountProgram:
		return name + " belongs to the host's programs, which are read-only under every grant. " +
			"Install into the workspace or into ~"
	case mount.Access == input.MountRead && mount.Kind == workspaceKind:
		return name + " is read-only, as the agent's sandbox.workspaceAccess has it"
	case mount.Access == input.MountRead && r.isProtected(name):
		return name + " is protected, so no grant lets an agent change it"
	case mount.Access == input.MountRead:
		return name + " is read-only for this agent. " + r.ask(r.wanted(name, sign, true))
	case r.isFrozen(path.Dir(name)):
		return "commands cannot add, remove or rename anything directly in " + path.Dir(name) +
			", where the host would load a new file. Work in a folder inside it"
	case sign.removes && (mount.Path == name || len(r.has.below(name)) > 0):
		return name + " cannot be moved or removed, since it is a granted folder or holds something guarded"
	}
	return ""
}

func (r running) isProtected(name string) bool {
	return reachOf(r.has.Withheld).over(name).Kind == input.MountProtected
}

func (r running) isFrozen(folder string) bool {
	return slices.ContainsFunc(r.has.below(folder), func(mount input.Mount) bool {
		return mount.IfAbsent == input.AbsentFreeze
	})
}

// explainProgram does not look for the program, which would tell what is in a hidden folder.
func (r running) explainProgram() string {
	var outside []string
	for _, folder := range r.cell.hostPath(r.cmd) {
		if !slices.Contains(outside, folder) && !showsHost(r.has.over(r.has.resolve(folder))) {
			outside = append(outside, folder)
		}
	}
	if outside == nil {
		return ""
	}
	return "the host's PATH also has " + some(outside) + ", outside this agent's grants. If the program is there, " +
		"it needs the FOLDER in which it is installed. " + r.ask(policy.Wanted{Option: "read", Value: "FOLDER"})
}

// wanted names the folder where a file is to be made or removed, unless that would be far too much.
func (r running) wanted(name string, sign sign, writes bool) policy.Wanted {
	if repository, _, linked := strings.Cut(name, "/.git/worktrees/"); linked {
		return policy.Wanted{Option: "write", Value: repository + "/.git"} // a worktree keeps its commits there
	}
	if !writes {
		return policy.Wanted{Option: "read", Value: name}
	}
	folder := path.Dir(name)
	tooWide := path.Dir(folder) == "/" || hostpath.ContainsSlashed(folder, r.cell.userHome)
	if !tooWide && (sign.removes || !r.has.exists(name)) {
		name = folder
	}
	return policy.Wanted{Option: "write", Value: name}
}

func (r running) ask(want policy.Wanted) string {
	line := record.GrantLine(r.cell.state.Shell(), r.cell.agent, []policy.Wanted{want})
	return "If the work needs it, ask your operator to run: " + line
}

// summary says what the agent has.
func (r running) summary() string {
	byAccess := map[string][]string{input.MountRead: {"the system's programs"}, input.MountWrite: nil}
	for _, mount := range r.has.Mounts {
		if isGiven(mount) {
			byAccess[mount.Access] = append(byAccess[mount.Access], mount.Path)
		}
	}
	network := "no network"
	if r.has.Network {
		network = "the network"
	}
	return fmt.Sprintf("agent %s may write: %s. It may read: %s. It has %s.", r.cell.agent,
		some(slices.Concat([]string{"its own /tmp and ~"}, byAccess[input.MountWrite])), some(byAccess[input.MountRead]),
		network)
}

// some lists a few paths, and counts the rest.
func some(paths []string) string {
	var names []string
	for _, name := range paths {
		names = append(names, term.Cut(name, maxPathBytes))
	}
	return term.Some(names, maxListed)
}
