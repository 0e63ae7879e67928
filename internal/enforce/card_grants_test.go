package enforce

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/approve"
	"github.com/remit/remit/internal/store/grants"
)

func (p *plugin) grantToA(entry string) { p.write(grants.Path(p.state), "{agents: {a: {"+entry+"}}}") }

func reading(path string) Call { return Call{Tool: "read", Paths: []string{path}} }

// inShared gives the card a folder outside its agent's workspace.
func (p *plugin) inShared() (file string) {
	file = filepath.Join(p.where.WorkDir, "shared", "notes")
	p.write(file, "")
	p.alter(fmt.Sprintf(`UPDATE workboard_cards SET automation_json =
		'{"workspaceAccess": {"unrestricted": true}, "workspace": {"kind": "dir", "path": %q}}'`, filepath.Dir(file)))
	return file
}

func TestACardInAFolderThatIsNotGrantedDoesNotStart(t *testing.T) {
	p := newPlugin(t)
	p.inShared()
	p.grantToA("")
	if answer := p.begin(); answer.Allow || !strings.Contains(answer.Message, "path.ungranted") {
		t.Errorf("%+v", answer)
	}
}

func TestARunOutlivesTheGrantOfItsFolderAndAMistake(t *testing.T) {
	p := newPlugin(t)
	file := p.inShared()
	p.grantToA(`write: "~/shared"`)
	p.begin()
	p.want("", reading(file))
	for entry, code := range map[string]string{"": "call.outside", `write: "shared"`: "grants.invalid"} {
		p.grantToA(entry)
		if answer := p.begin(); !answer.Allow { // as when the Gateway tries another model
			t.Errorf("%+v", answer)
		}
		p.want(code, reading(file))
		p.grantToA(`write: "~/shared"`)
		p.want("", reading(file))
	}
}

func TestAGrantDoesNotStopAnApprovedRun(t *testing.T) {
	p := newPlugin(t)
	file := p.inShared()
	p.grantToA(`requireApproval: true, read: "~/shared"`)
	approvals := approve.Approvals{Location: p.where}
	proposal, _, err := approvals.Propose(t.Context(), "early")
	must(t, err)
	proposal.ApprovedAt, proposal.ExpiresAt = time.Now(), time.Now().Add(time.Hour)
	_, err = approvals.Record(t.Context(), proposal)
	must(t, err)
	p.begin()
	p.grantToA(`requireApproval: true, read: ["~/shared", "~/more"]`)
	p.want("", reading(file))
}
