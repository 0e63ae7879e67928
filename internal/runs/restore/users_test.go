//go:build unix

package restore

import (
	"os"
	"syscall"
	"testing"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/recorded"
)

func TestRootRestoresOwners(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	s := newSite(t)
	s.sh("mkdir d; echo 1 > d/a; ln -s a d/link; echo 1 > b; chown -hR 12:34 d b; chmod 6755 d/a")
	first := s.tree()
	s.wantLeft(s.undo(s.run("rm -r d; echo 2 > b").Run.RunID))
	s.wantTree(first)
	for _, name := range []string{"d", "d/a", "d/link", "b"} {
		if info := s.stat(name).Sys().(*syscall.Stat_t); info.Uid != 12 || info.Gid != 34 {
			t.Errorf("%s belongs to %d:%d", name, info.Uid, info.Gid)
		}
	}
}

func TestFoldersThatAreShut(t *testing.T) {
	t.Parallel()
	if !asUser(t) {
		return
	}
	const shut = "mkdir -p d/e; echo 1 > d/e/a; chmod 444 d/e/a; chmod 555 d/e d; "
	for name, c := range map[string]struct{ setup, run string }{
		"removed":          {shut, "chmod -R u+w d; rm -r d"},
		"added":            {"", shut},
		"written in place": {shut, "chmod u+w d/e/a; echo 2 > d/e/a"},
		"shut by the run":  {"mkdir d; echo 1 > d/a", "echo 2 > d/a; echo 1 > d/b; chmod 500 d"},
		"moved out of":     {"mkdir d; large d/a; chmod 555 d", "chmod u+w d; mv d/a a; chmod u-w d"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			defer s.sh("chmod -R u+rwx .")
			s.roundTrip(c.setup, c.run)
		})
	}
	t.Run("unreadable", func(t *testing.T) {
		s := newSite(t)
		s.sh("mkdir -p d/e; echo 1 > d/e/a; echo 1 > b")
		first := s.tree()
		run := s.alter(func(string, *checkpoint.Edit) {}, s.run("echo 2 > d/e/a"), s.run("chmod 0 d b"))
		plan := s.plan(run.Run.RunID)
		s.must(plan.Apply(t.Context()))
		s.wantLeft(plan)
		s.wantTree(first)
	})
}

func TestWhatIsAnotherUsersIsLeft(t *testing.T) {
	t.Parallel()
	const variable = "REMIT_TEST_UNDO_IN"
	if state := os.Getenv(variable); state != "" {
		s := site{T: t, state: statedir.State{Dir: state}}
		plan := s.plan("mixed")
		s.must(plan.Apply(t.Context()))
		s.wantLeft(plan, "mode:no_permission", "setuid:no_permission", "theirs/a:no_permission")
		return
	}
	if os.Geteuid() != 0 {
		t.Skip("it takes two users")
	}
	s := newSite(t)
	s.sh("mkdir theirs mode; for f in a theirs/a setuid; do echo 1 > $f; done; chmod 4755 setuid")
	first := s.tree()
	recorded.Run(t, s.state, record.Run{RunID: "mixed", Workspace: s.ws}, func() {
		s.sh("echo 2 > a; echo 2 > theirs/a; rm setuid; chmod 775 mode")
	})
	want := s.tree()
	want["a"] = first["a"]
	s.sh("chown nobody .; chown -R nobody ../state")
	againAsUser(t, variable+"="+s.state.Dir)
	s.wantTree(want)
}
