package hook

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/plugin/standin"
)

// ticketLife is what a busy Gateway may take to start a stand-in.
const ticketLife = 30 * time.Second

var errNoTicket = errors.New("its ticket has been used, or is too old; try again")

// order is the command that one ticket stands for.
type order struct {
	sandbox enforce.Sandboxed
	command enforce.Command
	expiry  *time.Timer
	over    func() // tells the enforcer that the command has ended, or will not start
}

// commands gives out tickets, and runs the command of each for the first stand-in that shows it.
type commands struct {
	enforcer *enforce.Enforcer
	tasks    sync.WaitGroup

	mu      sync.Mutex
	socket  *socket // nil until the first ticket
	tickets map[string]order
	open    int // the tickets that are out, and the commands that run
}

func newCommands(enforcer *enforce.Enforcer) *commands {
	return &commands{enforcer: enforcer, tickets: map[string]order{}}
}

// ticket gives the environment of the stand-in for a command. The command ends with the context.
func (c *commands) ticket(
	ctx context.Context, sandbox enforce.Sandboxed, command enforce.Command,
) (map[string]string, error) {
	over := c.enforcer.ExpectCommand(sandbox)
	command.Asked = time.Now()
	c.tasks.Go(func() { c.enforcer.SearchAhead(ctx, sandbox, command) })
	standIn, err := c.issue(ctx, order{sandbox: sandbox, command: command, over: over})
	if err != nil {
		over()
	}
	return standIn, err
}

func (c *commands) issue(ctx context.Context, ordered order) (map[string]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.listen(ctx); err != nil {
		return nil, err
	}
	ticket := rand.Text()
	ordered.expiry = time.AfterFunc(ticketLife, func() {
		if taken, unused := c.take(ticket); unused {
			c.settle(taken)
		}
	})
	c.tickets[ticket] = ordered
	c.open++
	folder, name := filepath.Split(c.socket.path)
	return map[string]string{
		standin.FolderVariable: folder, standin.SocketVariable: name, standin.TicketVariable: ticket,
	}, nil
}

// listen also replaces a socket that someone has removed.
func (c *commands) listen(ctx context.Context) error {
	if c.socket != nil {
		if hostpath.Exists(c.socket.path) {
			return nil
		}
		c.socket.close()
		c.socket = nil
	}
	opened, err := openSocket(c.enforcer.State())
	if err != nil {
		return err
	}
	c.socket = opened
	c.tasks.Go(func() {
		for conn := range opened.connections {
			c.tasks.Go(func() { c.serve(ctx, conn) })
		}
	})
	return nil
}

func (c *commands) take(ticket string) (order, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	taken, known := c.tickets[ticket]
	if known {
		taken.expiry.Stop()
		delete(c.tickets, ticket)
	}
	return taken, known
}

func (c *commands) settle(taken order) {
	taken.over()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open--
}

func (c *commands) serve(ctx context.Context, conn *net.UnixConn) {
	defer conn.Close()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	defer stopReadingWith(ctx, conn)()
	ticket, stdio, err := receive(conn)
	if err != nil {
		return // whoever that was has nothing to be told on
	}
	go func() {
		_, _ = io.Copy(io.Discard, conn) // it says no more, so this ends when it does
		hangUp()
	}()
	exit, err := c.run(ctx, ticket, stdio)
	if err != nil {
		fmt.Fprintf(stdio[2], "remit: the command did not start: %v\n", err)
		exit = standin.ExitNotStarted
	}
	for _, file := range stdio {
		_ = file.Close() // the Gateway waits for the end of the output
	}
	_, _ = conn.Write([]byte{byte(exit)}) // it may have been killed
}

func (c *commands) run(ctx context.Context, ticket string, stdio []*os.File) (int, error) {
	taken, known := c.take(ticket)
	if !known {
		return 0, errNoTicket
	}
	defer c.settle(taken)
	return c.enforcer.Execute(ctx, taken.sandbox, taken.command, stdio[0], stdio[1], stdio[2])
}

// finish waits for the commands for as long as the Gateway lives. It replaces this process when the binary changes.
func (c *commands) finish(ctx context.Context, gateway int) {
	for c.anyOpen() && os.Getppid() == gateway && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
}

func (c *commands) anyOpen() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.open > 0
}

// close waits for the commands to end, so end their context first.
func (c *commands) close() {
	c.mu.Lock()
	if c.socket != nil {
		c.socket.close()
	}
	c.mu.Unlock()
	c.tasks.Wait()
}
