package hostpath

import (
	"io/fs"
	"os"
	"syscall"
)

func identify(path string, _ fs.FileInfo) (id FileID, names uint64) {
	file, err := os.Open(path)
	if err != nil {
		return FileID{}, 1
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return FileID{}, 1
	}
	return FileID{
		uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}, uint64(info.NumberOfLinks)
}
