package hook

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/enforce"
	"github.com/remit/remit/internal/host/bridge"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/testenv"
)

// toolsIn gives each session its folder, and has no walls for one that names none.
func toolsIn(t *testing.T) (tools *fileTools, work string) {
	tools = &fileTools{wallsOf: func(_ context.Context, of enforce.Sandboxed) (input.Walls, error) {
		if of.Work == "" {
			return input.Walls{}, errors.New("no walls")
		}
		return input.Walls{Mounts: []input.Mount{{Path: of.Work, Source: of.Work, Access: input.MountWrite}}}, nil
	}}
	t.Cleanup(tools.serving.Wait)
	return tools, testenv.Root(t)
}

func frameOf(tb testing.TB, op, path, work, body string) []byte {
	var frame bytes.Buffer
	head := fileRequest{bridge.Request{Op: op, Path: path}, enforce.Sandboxed{Agent: "web", Work: work}}
	if err := writeFrame(&frame, head, []byte(body)); err != nil {
		tb.Fatal(err)
	}
	return frame.Bytes()
}

// repliesTo gives each reply's error, or else its body.
func repliesTo(t *testing.T, tools *fileTools, in io.Reader) (replies []string) {
	var out bytes.Buffer
	tools.serve(t.Context(), struct {
		io.Reader
		io.Writer
	}{in, &out}, shell.Shell{})
	for out.Len() > 0 {
		var reply fileReply
		body, err := readFrame(&out, &reply)
		if err != nil {
			t.Fatal(err)
		}
		if reply.Error != nil {
			body = []byte(reply.Error.Code + " " + reply.Error.Message)
		}
		replies = append(replies, string(body))
	}
	return replies
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

func TestAFailedOperationLeavesTheConnectionSound(t *testing.T) {
	tools, work := toolsIn(t)
	file := filepath.Join(work, "a")
	huge := frameOf(t, bridge.OpWrite, file, work, "")
	binary.BigEndian.PutUint32(huge[4:], bridge.MaxFileBytes+1)
	got := repliesTo(t, tools, io.MultiReader(
		bytes.NewReader(frameOf(t, bridge.OpWrite, file, work, "\x00\xff\n")),
		bytes.NewReader(huge), io.LimitReader(zeros{}, bridge.MaxFileBytes+1),
		bytes.NewReader(frameOf(t, bridge.OpRead, "/srv/a b", work, "")),
		bytes.NewReader(frameOf(t, bridge.OpRead, file, "", "")),
		bytes.NewReader(frameOf(t, "chmod", file, work, "")),
		bytes.NewReader(frameOf(t, bridge.OpRead, file, work, "")),
	))
	wanted := []string{
		"", "EFBIG", "`remit grant web --read '/srv/a b' --for 2h`", "EIO remit could not do this: no walls",
		"no file operation", "\x00\xff\n",
	}
	if len(got) != len(wanted) {
		t.Fatalf("got %q", got)
	}
	for i, want := range wanted {
		if !strings.Contains(got[i], want) {
			t.Errorf("reply %d is %q, and lacks %q", i, got[i], want)
		}
	}
}

func TestAWriteThatIsCutShortDoesNothing(t *testing.T) {
	tools, work := toolsIn(t)
	file := filepath.Join(work, "a")
	frame := frameOf(t, bridge.OpWrite, file, work, "content")
	for size := range len(frame) + 1 {
		replies := repliesTo(t, tools, bytes.NewReader(frame[:size]))
		_, err := os.Stat(file)
		if whole := size == len(frame); (err == nil) != whole || (len(replies) == 1) != whole {
			t.Fatalf("after %d of %d bytes: %q, %v", size, len(frame), replies, err)
		}
	}
}

func TestAnInvitationAdmitsOneGuestWithItsKey(t *testing.T) {
	tools, work := toolsIn(t)
	invited, err := tools.invite(t.Context(), shell.Shell{})
	if err != nil {
		t.Fatal(err)
	}
	isServed := func(key string) bool {
		conn, err := net.Dial("unix", "@"+invited.Socket)
		if err != nil {
			return false
		}
		t.Cleanup(func() { conn.Close() })
		_, _ = conn.Write(append([]byte(key), frameOf(t, bridge.OpStat, work, work, "")...))
		var reply fileReply
		_, err = readFrame(conn, &reply)
		return err == nil && reply.Stat != nil
	}
	if isServed(strings.ToLower(invited.Key)) {
		t.Error("a wrong key was served")
	}
	if !isServed(invited.Key) {
		t.Error("the right key was not served")
	}
	if isServed(invited.Key) {
		t.Error("the key served twice")
	}
}

func FuzzReadFrame(f *testing.F) {
	f.Add(frameOf(f, bridge.OpWrite, "/a", "/", "content"))
	f.Add([]byte("\x00\x00\x00\x02\xff\xff\xff\xff{}"))
	f.Add([]byte("\xff\xff\xff\xff\x00\x00\x00\x00"))
	f.Add([]byte("\x00\x00\x00\x0f\x00\x00\x00\x00{\"maxBytes\":-1}"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		in := bytes.NewReader(frame)
		var asked fileRequest
		body, err := readFrame(in, &asked)
		if err != nil {
			return
		}
		bodyAt := 8 + int(binary.BigEndian.Uint32(frame))
		end := bodyAt + int(binary.BigEndian.Uint32(frame[4:]))
		if in.Len() != len(frame)-end || !bytes.Equal(body, frame[bodyAt:end]) || asked.Data != nil {
			t.Errorf("read %+v with the body %q, and left %d bytes", asked, body, in.Len())
		}
	})
}
