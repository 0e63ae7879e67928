package step

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

// RootArgs go after the mounts, if the sandbox's user is root.
//
// Root needs no capability to change the kernel's settings in /proc, or the mode of the host's /dev/null. bubblewrap
// cannot make a device's mount read-only and leave it usable, so the step gets the capabilities to do that itself.
var RootArgs = []string{"--remount-ro", "/proc", "--cap-add", "CAP_SYS_ADMIN", "--cap-add", "CAP_SETPCAP"}

// hostDevices are those that bubblewrap mounts from the host.
var hostDevices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"}

// disarmRoot protects the host's devices, and has the thread that starts the command give up those capabilities.
func disarmRoot() error {
	for _, device := range hostDevices {
		err := unix.MountSetattr(unix.AT_FDCWD, device, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
		// AppArmor's profile for bubblewrap denies every capability to the programs in a sandbox.
		if err != nil && !errors.Is(err, unix.EPERM) {
			return fmt.Errorf("protect %s: %w", device, err)
		}
	}
	for _, capability := range []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SETPCAP} {
		// If this is denied, no_new_privs still keeps a program from gaining what the step has given up.
		_ = unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
	}
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return fmt.Errorf("give up root's capabilities: %w", err)
	}
	return nil
}
