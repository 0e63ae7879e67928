//go:build slow

package migrate

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestOpenClawAcceptsTheResult(t *testing.T) {
	const release = "2026.9.6"
	testenv.NeedOpenClaw(t, release)
	in := install{t, testenv.Root(t) + "/state"}
	testenv.CopyDir(t, testenv.Testdata("migrate", "shared-session", "state"), in.dir)
	in.migrate()
	in.write("openclaw.json", fmt.Appendf(nil,
		`{"gateway":{"mode":"local","port":%d},"plugins":{"entries":{"workboard":{"enabled":true}}}}`, testenv.FreePort(t)))
	testenv.OpenClaw(t, in.dir, release, "doctor", "--fix", "--non-interactive")
	var list struct{ Cards []struct{ ID string } }
	check(t, json.Unmarshal([]byte(testenv.OpenClaw(t, in.dir, release, "workboard", "list", "--json")), &list))
	equal(t, "cards listed", len(list.Cards), 3)
}
