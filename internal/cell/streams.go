package cell

import (
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/term"
)

const (
	tailBytes = 16 << 10
	// lastWords is how long a caller that has given up may take to read what is left.
	lastWords = 200 * time.Millisecond
)

// streams stand between a command and its caller. The caller's own files must not enter a sandbox, where /proc
// would open them anew with more rights, and Node's sockets cannot be opened as /dev/stderr at all.
type streams struct {
	caller Command
	inside [3]*os.File // the command's stdin, stdout and stderr

	// relayInput must wait until the command has started, or a second attempt would lack what the first had read.
	relayInput func()

	// over becomes readable when tellOver is closed, which is when the command has ended.
	over, tellOver *os.File
	outputs        sync.WaitGroup
	tails          []*tail
	cleanUp        []func()
}

func openStreams(caller Command, sandbox *bwrap.Sandbox) (_ *streams, err error) {
	s := &streams{caller: caller, relayInput: func() {}}
	s.over, s.tellOver, err = os.Pipe()
	if err != nil {
		return nil, err
	}
	s.closeAtEnd(s.over)
	if caller.Terminal {
		err = s.relayTerminal(sandbox)
	} else {
		err = s.relayPipes()
	}
	if err != nil {
		s.finish(context.Background())
		return nil, err
	}
	return s, nil
}

func (s *streams) closeAtEnd(files ...*os.File) {
	for _, file := range files {
		s.cleanUp = append(s.cleanUp, func() { _ = file.Close() })
	}
}

func (s *streams) relayPipes() (err error) {
	s.inside[1], err = s.pipeTo(s.caller.Stdout)
	if err != nil {
		return err
	}
	s.inside[2] = s.inside[1] // one pipe keeps the order
	if !sameFile(s.caller.Stdout, s.caller.Stderr) {
		s.inside[2], err = s.pipeTo(s.caller.Stderr)
	}
	if err != nil || s.caller.Stdin == nil || isNull(s.caller.Stdin) {
		return err
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	s.inside[0] = theirs
	s.closeAtEnd(theirs, ours)
	s.relayInput = func() {
		_, _ = io.Copy(ours, untilOver{s.caller.Stdin, s.over})
		_ = ours.Close()
	}
	return nil
}

// pipeTo gives the end to which the command writes.
func (s *streams) pipeTo(caller *os.File) (*os.File, error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.closeAtEnd(theirs)
	s.relayOutput(ours, caller)
	return theirs, nil
}

// relayOutput closes the source at its end, so a command whose reader has gone finds its own pipe broken.
func (s *streams) relayOutput(source, caller *os.File) {
	kept := &tail{}
	s.tails = append(s.tails, kept)
	s.outputs.Go(func() {
		_, _ = io.Copy(io.MultiWriter(kept, caller), untilOver{source, s.over})
		_ = source.Close()
	})
}

// finish passes on all that the command wrote, and gives the end of that.
func (s *streams) finish(ctx context.Context) (output string) {
	_ = s.tellOver.Close()
	whole := await(ctx, s.outputs.Wait)
	for _, clean := range s.cleanUp {
		clean()
	}
	if !whole {
		s.tails = nil // they are still in use
	}
	for _, kept := range s.tails {
		output += string(kept.text) + "\n"
	}
	return output
}

// say adds lines of remit's own to the caller's stderr.
func (s *streams) say(ctx context.Context, lines []string) {
	if len(lines) == 0 {
		return
	}
	var text strings.Builder
	for _, kept := range s.tails {
		if text.Len() == 0 && len(kept.text) > 0 && kept.text[len(kept.text)-1] != '\n' {
			text.WriteString("\n")
		}
	}
	for _, line := range lines {
		text.WriteString("remit: " + term.Clean(line) + "\n")
	}
	await(ctx, func() { _, _ = s.caller.Stderr.WriteString(text.String()) })
}

// await does work that a caller who reads nothing would block for ever, and reports whether it is done.
func await(ctx context.Context, work func()) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
	}
	select {
	case <-done:
		return true
	case <-time.After(lastWords):
		return false
	}
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(more []byte) (int, error) {
	t.text = append(t.text, more[max(0, len(more)-tailBytes):]...)
	if extra := len(t.text) - tailBytes; extra > 0 {
		t.text = t.text[:copy(t.text, t.text[extra:])]
	}
	return len(more), nil
}

func sameFile(a, b *os.File) bool {
	first, errFirst := a.Stat()
	second, errSecond := b.Stat()
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func isNull(file *os.File) bool {
	null, errNull := os.Stat(os.DevNull)
	info, err := file.Stat()
	return errNull == nil && err == nil && os.SameFile(null, info)
}
