package folder

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// The unix package has no names for these.
const zfsMagic, configfsMagic, fusectlMagic, mqueueMagic = 0x2fc12fc1, 0x62656570, 0x65735543, 0x19800202

func volumeKindOf(dir *os.File) volumeKind {
	defer runtime.KeepAlive(dir)
	var info unix.Statfs_t
	if unix.Fstatfs(int(dir.Fd()), &info) != nil {
		return shared
	}
	switch uint32(info.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfsMagic,
		unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.RAMFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.SQUASHFS_MAGIC:
		return local
	case unix.PROC_SUPER_MAGIC, unix.SYSFS_MAGIC, unix.DEVPTS_SUPER_MAGIC, unix.CGROUP_SUPER_MAGIC,
		unix.CGROUP2_SUPER_MAGIC, unix.DEBUGFS_MAGIC, unix.TRACEFS_MAGIC, unix.SECURITYFS_MAGIC, unix.SELINUX_MAGIC,
		unix.BPF_FS_MAGIC, unix.PSTOREFS_MAGIC, unix.EFIVARFS_MAGIC, unix.BINFMTFS_MAGIC, unix.AUTOFS_SUPER_MAGIC,
		unix.HUGETLBFS_MAGIC, configfsMagic, fusectlMagic, mqueueMagic:
		return synthetic
	}
	return shared
}
