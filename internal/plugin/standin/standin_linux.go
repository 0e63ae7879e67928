package standin

import "syscall"

func init() {
	ticket, isStandIn := syscall.Getenv(TicketVariable)
	if isStandIn {
		syscall.Exit(standIn(ticket))
	}
}

func standIn(ticket string) int {
	resident, err := handOver(ticket)
	if err != nil {
		return fail("the command did not start, as remit could not be reached (" + err.Error() + "); try again")
	}
	var exit [1]byte
	for {
		n, err := syscall.Read(resident, exit[:])
		if n == 1 {
			return int(exit[0])
		}
		if err != syscall.EINTR {
			return fail("the command was ended, because the remit process that watched it has gone")
		}
	}
}

func handOver(ticket string) (resident int, err error) {
	folder, _ := syscall.Getenv(FolderVariable)
	socket, _ := syscall.Getenv(SocketVariable)
	if err := syscall.Chdir(folder); err != nil {
		return 0, err
	}
	resident, err = syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	if err := syscall.Connect(resident, &syscall.SockaddrUnix{Name: socket}); err != nil {
		return 0, err
	}
	stdio := syscall.UnixRights(syscall.Stdin, syscall.Stdout, syscall.Stderr)
	return resident, syscall.Sendmsg(resident, []byte(ticket), stdio, nil, syscall.MSG_NOSIGNAL)
}

func fail(why string) int {
	_, _ = syscall.Write(syscall.Stderr, []byte("remit: "+why+"\n")) // the exit code says it too
	return ExitNotStarted
}
