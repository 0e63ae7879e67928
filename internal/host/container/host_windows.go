package container

import "io/fs"

func passesOnGroup(fs.FileInfo) bool { return false }
