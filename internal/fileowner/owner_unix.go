//go:build !windows

package fileowner

import (
	"errors"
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
	if credential, _ := otherOwner(like); credential != nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: credential}
	}
}

// Become makes root's process the owner's of like for good, and gives that user's home if the system knows one.
// For anyone else it changes nothing.
func Become(like fs.FileInfo) (home string, err error) {
	credential, account := otherOwner(like)
	if credential == nil {
		return "", nil
	}
	// The file's group may be one that its owner is not in.
	uid, gid := int(credential.Uid), int(credential.Gid)
	if account != nil {
		home = account.HomeDir
		gid, err = strconv.Atoi(account.Gid)
	} else if gid == 0 {
		gid = uid
	}
	if err != nil {
		return "", err
	}
	var groups []int
	for _, group := range credential.Groups {
		groups = append(groups, int(group))
	}
	return home, errors.Join(syscall.Setgroups(groups), syscall.Setgid(gid), syscall.Setuid(uid))
}

// otherOwner is nil unless this is root, and like is another user's. That user may have no account.
func otherOwner(like fs.FileInfo) (*syscall.Credential, *user.User) {
	uid, gid, ok := IDs(like)
	if !ok || os.Geteuid() != 0 || uid == 0 {
		return nil, nil
	}
	credential := &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	account, err := user.LookupId(strconv.Itoa(uid))
	if err != nil {
		return credential, nil
	}
	groups, _ := account.GroupIds() // without them the command only gets less
	for _, group := range groups {
		if id, err := strconv.ParseUint(group, 10, 32); err == nil {
			credential.Groups = append(credential.Groups, uint32(id))
		}
	}
	return credential, account
}

// onlyRoots leaves out a file with a second name, which may lie anywhere.
func onlyRoots(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Uid == 0 && (info.IsDir() || stat.Nlink == 1)
}
