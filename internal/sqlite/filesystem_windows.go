package sqlite

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// fileSystem can tell only a network drive, and takes it for SMB.
func fileSystem(path string) string {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(path) + `\`)
	if err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE {
		return "smb"
	}
	return ""
}
