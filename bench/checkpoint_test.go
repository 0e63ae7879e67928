//go:build e2e && linux

package bench

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

const changedPerRun = 10

func BenchmarkCheckpoints(b *testing.B) {
	for _, files := range []int{1000, 100_000} {
		b.Run(strconv.Itoa(files), func(b *testing.B) {
			c := &checkpoints{b: b, files: files}
			c.first()
			c.later("with no watch, from a cold start", func() *lookingProcess { return c.start(false) })
			resident := c.start(true)
			resident.look(0)
			c.later("with the watch", func() *lookingProcess { return resident })
			c.untouched(resident)
			c.growth(resident)
			resident.stop()
			megabytes(fmt.Sprintf("Peak memory of the checkpoints of %d files", files), c.peak, 150)
		})
	}
}

type checkpoints struct {
	b           *testing.B
	dir, state  string
	files, runs int
	peak        int64
}

func (c *checkpoints) first() {
	// A large checkout is measured once, as git takes most of a minute for it.
	var adds, looks []time.Duration
	for range max(1, 5000/c.files) {
		c.dir, c.state = testenv.Root(c.b), testenv.Root(c.b)
		adds = append(adds, fillCheckout(c.b, c.dir, c.files))
		syscall.Sync() // or the store would wait for the files that were written to set it up
		process := c.start(true)
		looks = append(looks, process.look(0))
		process.stop()
	}
	ratio(fmt.Sprintf("First checkpoint of %d files / git add -A", c.files), middle(looks), middle(adds), "at most", 1)
	time.Sleep(time.Second) // Git reads files again until its index is a second younger than they are
	testenv.Git(c.b, c.dir, "status")
}

// change is one run's work, and gives the size of the files that it left.
func (c *checkpoints) change() (bytes int64) {
	c.runs++
	for i := range changedPerRun {
		path := sourceFile(c.dir, (c.runs+i*c.files/changedPerRun)%c.files)
		content, err := os.ReadFile(path)
		if err != nil {
			c.b.Fatal(err)
		}
		content = fmt.Appendf(content, "// run %d\n", c.runs)
		writeFile(c.b, path, content)
		bytes += int64(len(content))
	}
	return bytes
}

func (c *checkpoints) later(how string, next func() *lookingProcess) {
	var looks, statuses []time.Duration
	for range 11 {
		c.change()
		process := next()
		looks = append(looks, process.look(changedPerRun))
		if !process.watches {
			process.stop()
		}
		began := time.Now()
		testenv.Git(c.b, c.dir, "status")
		statuses = append(statuses, time.Since(began))
	}
	ratio("A later one, "+how+" / git status", middle(looks), middle(statuses), "at most", 1.5)
}

func (c *checkpoints) untouched(resident *lookingProcess) {
	looks := make([]time.Duration, 1001)
	for i := range looks {
		looks[i] = resident.look(0)
	}
	fmt.Printf("A look at the untouched folder, with the watch: %s\n", middle(looks))
}

func (c *checkpoints) growth(resident *lookingProcess) {
	const runs = 200
	store, err := checkpoint.OpenToRead(c.b.Context(), statedir.State{Dir: c.state})
	if err != nil {
		c.b.Fatal(err)
	}
	defer store.Close()
	size := func() int64 {
		bytes, err := store.Size(c.b.Context())
		if err != nil {
			c.b.Fatal(err)
		}
		return bytes
	}
	before := size()
	for range runs {
		resident.look(0)
	}
	idle := size()
	var changed int64
	for range runs {
		changed += c.change()
		resident.look(changedPerRun)
	}
	fmt.Printf("The store has %d KB, and grows by %d KB in %d runs that change nothing\n",
		before/1000, (idle-before)/1000, runs)
	fmt.Printf("It grows by %d KB in %d runs that change files of %d KB in all\n", (size()-idle)/1000, runs, changed/1000)
}

// lookingProcess is this program again, so that its memory is its own and its start is cold.
type lookingProcess struct {
	*checkpoints
	watches  bool
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

const lookingArgument = "take-checkpoints"

func (c *checkpoints) start(watches bool) *lookingProcess {
	cmd := exec.Command(os.Args[0], lookingArgument, c.state, c.dir, strconv.FormatBool(watches))
	cmd.Env, cmd.Stderr = []string{"HOME=" + c.state}, os.Stderr
	requests, _ := cmd.StdinPipe()
	answers, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		c.b.Fatal(err)
	}
	return &lookingProcess{c, watches, cmd, requests, bufio.NewReader(answers)}
}

func (p *lookingProcess) look(wantDeltas int) (took time.Duration) {
	var deltas, omitted int
	fmt.Fprintln(p.requests, "run", p.runs)
	_, err := fmt.Fscanln(p.answers, &took, &deltas, &omitted)
	if err != nil || deltas != wantDeltas || omitted > 1 {
		p.b.Fatalf("%d deltas, want %d; %d omitted, want at most node_modules: %v", deltas, wantDeltas, omitted, err)
	}
	return took
}

func (p *lookingProcess) stop() {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	p.peak = max(p.peak, peakMemory(string(status)))
	_ = p.requests.Close()
	if err := p.cmd.Wait(); err != nil {
		p.b.Fatal(err)
	}
}

func TestMain(m *testing.M) {
	if len(os.Args) != 5 || os.Args[1] != lookingArgument {
		os.Exit(m.Run())
	}
	if err := takeCheckpoints(context.Background(), os.Args[2], os.Args[3], os.Args[4] == "true"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// takeCheckpoints takes one for each line, which names a run. The time of the first includes opening the store.
func takeCheckpoints(ctx context.Context, state, dir string, watches bool) error {
	requests := bufio.NewScanner(os.Stdin)
	requests.Scan()
	began := time.Now()
	store, err := checkpoint.Open(ctx, statedir.State{Dir: state})
	if err != nil {
		return err
	}
	defer store.Close()
	var watcher *folder.Watcher
	if watches {
		watcher = folder.NewWatcher()
	}
	looked := folder.Open(store, watcher, checkout.Area{Dir: dir})
	for {
		deltas, err := looked.Look(ctx)
		if err != nil {
			return err
		}
		entry := checkpoint.Entry{Listings: looked.Unsaved(), Edits: map[string][]checkpoint.Edit{}}
		for _, delta := range deltas {
			run := requests.Text()
			entry.Edits[run] = append(entry.Edits[run], checkpoint.Edit{Delta: delta, By: checkpoint.ByCommand})
		}
		if len(entry.Listings)+len(entry.Edits) > 0 {
			if err := store.Record(ctx, entry); err != nil {
				return err
			}
		}
		fmt.Println(int64(time.Since(began)), len(deltas), len(looked.Omitted()))
		if !requests.Scan() {
			return requests.Err()
		}
		began = time.Now()
	}
}
