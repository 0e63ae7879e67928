package gate_test

import (
	"os/exec"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestHostMounts(t *testing.T) {
	if !testenv.InMountNamespace(t) {
		return
	}
	refused := []string{"path.protected"}
	for name, c := range map[string]struct {
		mounts [][2]string // source and target
		want   []string
	}{
		"outside folder below":      {[][2]string{{"other", "ws/a/sub"}}, refused},
		"own folder below":          {[][2]string{{"ws/a/own", "ws/a/sub"}}, nil},
		"shared tmpfs below":        {[][2]string{{"tmpfs", "other"}, {"other", "ws/a/sub"}}, refused},
		"private tmpfs below":       {[][2]string{{"tmpfs", "ws/a/sub"}}, nil},
		"below another workspace":   {[][2]string{{"other", "ws/b"}}, nil},
		"workspace is the state":    {[][2]string{{"state", "ws/a"}}, refused},
		"workspace is in secrets":   {[][2]string{{"home/.ssh/keys", "ws/a"}}, refused},
		"workspace is a project":    {[][2]string{{"other", "ws/a"}}, nil},
		"workspace is a volume":     {[][2]string{{"tmpfs", "ws/a"}}, nil},
		"plugins are in workspace":  {[][2]string{{"ws/a/own", "state/extensions"}}, refused},
		"workspace shown elsewhere": {[][2]string{{"ws/a", "other"}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := sound(t).Build(t)
			b.Add(t, tree{
				{Dir: "other"}, {Dir: "ws/a/sub"}, {Dir: "ws/a/own"}, {Dir: "ws/b"}, {Dir: "home/.ssh/keys"},
				{Dir: "state/extensions"},
			}...)
			run := func(program string, args ...string) {
				if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
					t.Fatalf("%s %v: %v: %s", program, args, err, output)
				}
			}
			for _, mount := range c.mounts {
				if target := b.Path(mount[1]); mount[0] == "tmpfs" {
					run("mount", "-t", "tmpfs", "tmpfs", target)
				} else {
					run("mount", "--bind", b.Path(mount[0]), target)
				}
				defer run("umount", b.Path(mount[1]))
			}
			wantCodes(t, b, c.want...)
		})
	}
}
