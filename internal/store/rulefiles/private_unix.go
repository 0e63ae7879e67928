//go:build unix

package rulefiles

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/remit/remit/internal/openclaw/statedir"
)

// private says how someone other than root and the state's owner could change a file or folder.
func private(state statedir.State, path string) error {
	info, err := os.Stat(path)
	stateInfo, stateErr := os.Stat(state.Dir)
	if err := errors.Join(err, stateErr); err != nil {
		return err
	}
	if info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("others can write it (mode %04o); run chmod go-w on it", info.Mode().Perm())
	}
	if uid := info.Sys().(*syscall.Stat_t).Uid; uid != 0 && uid != stateInfo.Sys().(*syscall.Stat_t).Uid {
		return fmt.Errorf("it belongs to user %d, who is neither root nor the state's owner", uid)
	}
	return nil
}
