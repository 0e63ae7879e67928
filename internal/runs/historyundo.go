package runs

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

// HistoryUndo gives the lines for a shell that would take back what a run did to Git's references. It runs none.
// They leave the working files alone, and each fails if its reference moves on first. A line that begins with # says
// what is left out.
func HistoryUndo(ctx context.Context, run record.Run) (lines []string) {
	done := map[string]bool{}
	for _, branch := range run.Branches {
		if !done[branch.Repository] {
			done[branch.Repository] = true
			lines = append(lines, takeBack(ctx, run, branch.Repository)...)
		}
	}
	return lines
}

// reversal is the way back for one checkout.
type reversal struct {
	run  record.Run
	dir  string
	refs *checkout.Refs
	// back has a move from the present value for each reference that can go back.
	back    []checkout.RefMove
	movedOn []string // the references that someone else has moved since, or that cannot go back
	gone    []string // the earlier commits of branches that the repository no longer has
	notes   []string
}

func takeBack(ctx context.Context, run record.Run, repository string) []string {
	r := reversal{run: run, dir: checkoutOf(run, repository)}
	r.refs = checkout.ReadRefs(r.dir, nil)
	moved := slices.DeleteFunc(slices.Clone(run.Branches), func(b record.Branch) bool {
		return b.Repository != repository
	})
	isNew := func(b record.Branch) bool { return b.Kind == record.KindHead && moveOf(b).From == "" }
	switch {
	case r.refs.Problem() != nil:
		r.note("The references of %s cannot be read: %s.", r.dir, r.refs.Problem().Error())
	case r.refs.Value(checkout.Head) == "":
		r.note("There is no checkout in %s any more.", r.dir)
	case slices.ContainsFunc(moved, isNew):
		r.note("The run made the checkout in %s, which has no earlier history.", r.dir)
	case term.Clean(r.dir) != r.dir:
		r.note("The name of %s cannot be shown in a command.", r.dir)
	default:
		var tips []string
		for _, branch := range moved {
			if branch.Kind == record.KindBranch {
				tips = append(tips, branch.From)
			}
		}
		r.gone = goneCommits(ctx, r.dir, tips)
		// A branch may have to go back before HEAD can be put on it.
		for _, head := range []bool{false, true} {
			for _, branch := range slices.Backward(moved) {
				if (branch.Kind == record.KindHead) == head {
					r.consider(branch)
				}
			}
		}
	}
	commands := r.commands()
	if len(commands) > 0 {
		r.noteUnfinished()
	}
	return append(r.notes, commands...)
}

// noteUnfinished warns of what has stopped at a conflict, on which the commands would fail half way. Git's own --abort
// would overwrite the restored files.
func (r *reversal) noteUnfinished() {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if hostpath.Exists(filepath.Join(r.dir, ".git", sign[0])) {
			r.notes = append(r.notes, "# A "+sign[1]+" is unfinished. First drop it and all that is staged, with: "+
				shell.Git(r.dir, sign[1]+" --quit")+" && "+shell.Git(r.dir, "read-tree --reset -i", checkout.Head))
			return
		}
	}
}

// note quotes its words, since some shells take a pasted comment for a command.
func (r *reversal) note(format string, words ...string) {
	quoted := make([]any, len(words))
	for i, word := range words {
		quoted[i] = term.ShellWord(word)
	}
	if line := "# " + fmt.Sprintf(format, quoted...); !slices.Contains(r.notes, line) {
		r.notes = append(r.notes, line)
	}
}

func moveOf(b record.Branch) checkout.RefMove {
	whole := func(branch string) string {
		if branch == "" {
			return ""
		}
		return checkout.Branches + branch
	}
	move := checkout.RefMove{Ref: whole(b.Name), From: cmp.Or(b.From, whole(b.FromBranch))}
	move.To = cmp.Or(b.To, whole(b.ToBranch))
	switch b.Kind {
	case record.KindTag:
		move.Ref = checkout.Tags + b.Name
	case record.KindStash:
		move.Ref = checkout.Stash
	case record.KindHead:
		move.Ref = checkout.Head
	}
	return move
}

func (r *reversal) indexOf(ref string) int {
	return slices.IndexFunc(r.back, func(m checkout.RefMove) bool { return m.Ref == ref })
}

// after gives the value that a reference has once it has gone back.
func (r *reversal) after(ref string) string {
	if at := r.indexOf(ref); at >= 0 {
		return r.back[at].To
	}
	return r.refs.Value(ref)
}

func (r *reversal) consider(branch record.Branch) {
	move := moveOf(branch)
	switch now := r.after(move.Ref); {
	case now == move.From:
	case term.Clean(move.Ref+move.From) != move.Ref+move.From:
		r.note("The name of %s in %s cannot be shown in a command.", branch.Name, r.dir)
	case slices.Contains(r.gone, move.From):
		r.movedOn = append(r.movedOn, move.Ref)
		r.note("%s cannot go back, because %s no longer has the commit %s.", branch.Name, r.dir, move.From)
	case now != move.To:
		r.movedOn = append(r.movedOn, move.Ref)
		r.noteMovedOn(branch, now)
	case slices.Contains(r.movedOn, move.To) || slices.Contains(r.movedOn, move.From):
		r.note("HEAD in %s stays where it is.", r.dir)
	case branch.Kind == record.KindStash && (move.From == "" || r.refs.Stashes(move.From)):
		r.note("What the run put in the stash of %s stays there.", r.dir)
	case r.refs.IsElsewhere(move.Ref):
		r.note("Another worktree of %s has %s checked out, so it stays.", r.dir, branch.Name)
	case r.refs.IsElsewhere(move.From):
		r.note("Another worktree of %s has %s checked out, so HEAD stays.", r.dir, branch.FromBranch)
	default:
		if len(branch.Also) > 0 {
			r.note("%s in %s could also have been moved by %s.", branch.Name, r.dir, strings.Join(branch.Also, ", "))
		}
		if at := r.indexOf(move.Ref); at >= 0 {
			r.back[at].To = move.From
		} else {
			r.back = append(r.back, checkout.RefMove{Ref: move.Ref, From: now, To: move.From})
		}
	}
}

func (r *reversal) noteMovedOn(branch record.Branch, now string) {
	r.note("%s in %s has moved on since the run, so it stays.", branch.Name, r.dir)
	var ids []string
	for _, commit := range r.run.Commits {
		if commit.Repository == branch.Repository && commit.Branch == branch.Name {
			ids = append(ids, commit.ID)
		}
	}
	if len(ids) > 0 && now != "" {
		r.notes = append(r.notes,
			"# On that branch, commit the restored files. Or leave the files as they are, and use: "+
				shell.Git(r.dir, "revert", ids...))
	}
}

// commands gives one line for all that changes the commit which is checked out, and one for each other reference.
func (r *reversal) commands() (lines []string) {
	if len(r.back) == 0 {
		return nil
	}
	head, target := r.refs.Value(checkout.Head), r.after(checkout.Head)
	if head == target && r.after(head) == "" && r.madeAtACommit(head) {
		r.note("%s is checked out in %s, so it stays.", strings.TrimPrefix(head, checkout.Branches), r.dir)
		r.back = slices.DeleteFunc(r.back, func(m checkout.RefMove) bool { return m.Ref == head })
	}
	// A deleted name makes room for those below it.
	slices.SortStableFunc(r.back, func(a, b checkout.RefMove) int {
		return cmp.Or(cmp.Compare(len(a.To), len(b.To)), cmp.Compare(a.Ref, b.Ref))
	})
	if r.indexOf(checkout.Head) >= 0 || r.indexOf(head) >= 0 {
		lines = append(lines, strings.Join(r.switchBack(head, target), " && "))
	}
	for _, move := range r.back {
		if move.Ref != checkout.Head && move.Ref != head && move.Ref != target {
			lines = append(lines, r.update(move.Ref)...)
		}
	}
	return lines
}

// madeAtACommit tells a branch that was begun from another from the first of its repository.
func (r *reversal) madeAtACommit(branch string) bool {
	if r.indexOf(branch) < 0 {
		return false
	}
	for ref, id := range r.refs.All() {
		if ref != branch && id != "" && strings.HasPrefix(ref, checkout.Branches) && r.after(ref) != "" {
			return true
		}
	}
	return false
}

func (r *reversal) switchBack(head, target string) (steps []string) {
	now, then := r.refs.Resolve(head), target
	if !checkout.IsID(target) {
		then = r.after(target)
	}
	if now != "" {
		steps = append(steps, shell.Git(r.dir, "update-ref", checkout.Head, now, now)) // it only checks
	}
	if !checkout.IsID(target) {
		steps = append(steps, r.update(target)...)
	}
	if now != then {
		// This keeps what has been staged since, or fails.
		empty := checkout.EmptyTree(cmp.Or(now, then))
		steps = append(steps, shell.Git(r.dir, "read-tree -m -i", cmp.Or(now, empty), cmp.Or(then, empty)))
	}
	switch {
	case head == target:
		return steps
	case checkout.IsID(target):
		steps = append(steps, shell.Git(r.dir, "update-ref --no-deref", checkout.Head, target))
	default:
		steps = append(steps, shell.Git(r.dir, "symbolic-ref", checkout.Head, target))
	}
	return append(steps, r.update(head)...)
}

// update gives the command that moves a reference back if it still has its value, or none.
func (r *reversal) update(ref string) []string {
	at := r.indexOf(ref)
	if at < 0 {
		return nil
	}
	move := r.back[at]
	if move.To == "" {
		return []string{shell.Git(r.dir, "update-ref --no-deref -d", ref, move.From)}
	}
	none := strings.Repeat("0", len(move.To))
	if ref == checkout.Stash {
		return []string{shell.Git(r.dir, "update-ref --create-reflog -m restored", ref, move.To, cmp.Or(move.From, none))}
	}
	return []string{shell.Git(r.dir, "update-ref --no-deref", ref, move.To, cmp.Or(move.From, none))}
}
