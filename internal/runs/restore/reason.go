package restore

import (
	"errors"
	"fmt"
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
	errNoRoom     = problem{WouldLose, "there is no room to keep what it holds now"}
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
	if !isOpaque(before) && before.Gap == 0 && before.Kind != checkpoint.Special {
		return errPruned
	}
	return problem{NotKept, oldNotKept + "it was " + unkept(before)}
}

func wouldLose(now checkpoint.State) problem {
	if now.Gap == checkpoint.NoRoom {
		return errNoRoom
	}
	return problem{WouldLose, "what it holds now cannot be kept: it is " + unkept(now)}
}

// unkept names what the store does not hold.
func unkept(state checkpoint.State) string {
	switch {
	case state.Kind == checkpoint.Repository:
		return "a Git repository"
	case state.Kind == checkpoint.Special:
		return "a pipe, a socket or a device"
	case state.Gap == checkpoint.Unreadable:
		return "unreadable"
	case state.Gap == checkpoint.TooMany:
		return "among too many files"
	case state.IsFolder():
		return "a folder that checkpoints leave out"
	case state.Gap == checkpoint.Ignored:
		return "large, and ignored by Git"
	case state.Gap == checkpoint.NoRoom:
		return "too much for the room that was left"
	}
	return fmt.Sprintf("larger than %d MiB", checkpoint.MaxFileBytes>>20)
}
