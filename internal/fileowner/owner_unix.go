//go:build !windows

package fileowner

import (
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// IDs returns the user and group that own a file, where the system has such numbers.
func IDs(info fs.FileInfo) (uid, gid int, ok bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, 0, false
	}
	return int(stat.Uid), int(stat.Gid), true
}

// RunAs makes root run cmd as the owner of like. For anyone else it changes nothing.
func RunAs(cmd *exec.Cmd, like fs.FileInfo) {
	uid, gid, ok := IDs(like)
	if !ok || os.Geteuid() != 0 || uid == 0 {
		return
	}
	credential := &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	if account, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		groups, _ := account.GroupIds() // without them the command only gets less
		for _, group := range groups {
			if id, err := strconv.ParseUint(group, 10, 32); err == nil {
				credential.Groups = append(credential.Groups, uint32(id))
			}
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: credential}
}

// onlyRoots leaves out a file with a second name, which may lie anywhere.
func onlyRoots(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Uid == 0 && (info.IsDir() || stat.Nlink == 1)
}
