package fileowner

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strconv"
)

// Operator names the person who runs this process, also through sudo.
func Operator() string {
	name := fmt.Sprint("user ", os.Getuid())
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return cmp.Or(os.Getenv("SUDO_USER"), name)
}

// Name names a file's owner. It is empty where the system does not say.
func Name(info fs.FileInfo) string {
	uid, _, ok := IDs(info)
	if !ok {
		return ""
	}
	if owner, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		return owner.Username
	}
	return fmt.Sprint("user ", uid)
}
