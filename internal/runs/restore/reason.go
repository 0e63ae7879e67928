package restore

import (
	"cmp"
	"errors"
	"io/fs"
	"syscall"

	"github.com/remit/remit/internal/checkpoint"
)

// Reason says why a path is left. Its values are stable.
type Reason string

// The reasons.
const (
	ChangedSince   Reason = "changed_since"
	ChangedBetween Reason = "changed_between" // it goes back only to before the run's last edit
	Uncertain      Reason = "uncertain"
	NotKept        Reason = "not_kept" // what it was before
	Pruned         Reason = "pruned"
	WouldLose      Reason = "would_lose" // what it is now cannot be kept
	Occupied       Reason = "occupied"
	NoFolder       Reason = "no_folder"
	NoPermission   Reason = "no_permission"
	GitsOwn        Reason = "git"
	Planted        Reason = "planted"
	Failed         Reason = "failed"
)

// problem is the error by which a path is left.
type problem struct {
	reason  Reason
	message string
}

func (p problem) Error() string { return p.message }

var (
	errChanged = problem{ChangedSince, "it has changed since"}
	errBetween = problem{
		ChangedBetween, "something else changed it during the run, so only the run's last change is taken back",
	}
	errShared     = problem{Uncertain, "another run could have changed it"}
	errUnsure     = problem{Uncertain, "nobody watched when it changed, so it may be anyone's work"}
	errStray      = problem{Uncertain, "it is older than the run, which moved it here from a place with no checkpoint"}
	errPruned     = problem{Pruned, "its old content has been pruned"}
	errOccupied   = problem{Occupied, "the folder holds something that stays"}
	errCircle     = problem{Occupied, "its place is taken by something that cannot be moved first"}
	errLinkAbove  = problem{NoFolder, "a folder above it has become a link"}
	errNoFolder   = problem{NoFolder, "a folder above it is no longer one"}
	errPermission = problem{NoPermission, "this user may not restore it"}
	errGitsOwn    = problem{GitsOwn, "Git's index and references are left to Git"}
	errHardLinks  = problem{WouldLose, "it has other hard links, whose mode would change too"}
	errTwoNames   = problem{Failed, "it was renamed only in letter case, which this file system ignores"}
)

// explain gives any error its reason.
func explain(err error) problem {
	if known, ok := errors.AsType[problem](err); ok {
		return known
	}
	switch {
	case errors.Is(err, checkpoint.ErrGone):
		return errPruned
	case errors.Is(err, fs.ErrPermission):
		return errPermission
	case errors.Is(err, syscall.ENOTEMPTY):
		return errOccupied
	case errors.Is(err, fs.ErrExist), errors.Is(err, fs.ErrNotExist):
		return errChanged
	case errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ELOOP):
		return errNoFolder
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno // without a temporary name
	}
	return problem{Failed, err.Error()}
}

const oldNotKept = "what it held was not kept: "

func notKept(before checkpoint.State) problem {
	if before.WhyNotKept() == "" && !before.IsFolder() {
		return errPruned
	}
	return problem{NotKept, oldNotKept + cmp.Or(before.WhyNotKept(), unlisted)}
}

func wouldLose(now checkpoint.State) problem {
	return problem{WouldLose, "what it holds now cannot be kept: " + cmp.Or(now.WhyNotKept(), unlisted)}
}

// unlisted is for a folder that an undo has moved whole.
const unlisted = "its files are not on record"
