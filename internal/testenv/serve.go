package testenv

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// Serve starts a command that prints a line and runs on, such as remit serve. Stop interrupts it
// and gives how it ended; the end of the test does that too.
func Serve(t testing.TB, cmd *exec.Cmd) (firstLine string, stop func() Result) {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	stdout := bufio.NewReader(pipe)
	line, err := stdout.ReadString('\n')
	stop = sync.OnceValue(func() Result {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill() // Windows has no interrupt to send
		}
		var rest strings.Builder
		_, _ = stdout.WriteTo(&rest)
		_ = cmd.Wait()
		return ended(t, cmd, line+rest.String(), stderr.String())
	})
	t.Cleanup(func() { stop() })
	if err != nil {
		t.Fatalf("%s printed no line: %+v", cmd, stop())
	}
	return strings.TrimSpace(line), stop
}
