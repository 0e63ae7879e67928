// Package standin is the process that OpenClaw runs in place of a confined command. It hands a ticket and its three
// standard descriptors to the resident remit, which runs the command, and then exits as the command did. When it is
// killed its connection closes, and that ends the command.
//
// Starting the whole binary takes longer than a command may cost, so the stand-in runs when this package is
// initialised. That comes before the heavy packages only while it imports nothing but syscall.
package standin

// The variables that make a process a stand-in. Other users can read a process's arguments, but not these.
const (
	FolderVariable = "REMIT_STAND_IN_FOLDER"
	SocketVariable = "REMIT_STAND_IN_SOCKET" // its name in that folder, whose path may be too long for an address
	TicketVariable = "REMIT_STAND_IN_TICKET"
)

// ExitNotStarted is the exit code for a command that could not be started, or whose end is not known.
const ExitNotStarted = 125
