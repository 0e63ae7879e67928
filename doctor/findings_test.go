package doctor

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/migrate"
	"github.com/remit/remit/policy"
)

func TestARemoteFileSystemIsAWarning(t *testing.T) {
	findings := migrationFindings(shell.Shell{}, migrate.Result{RemoteFileSystem: "virtiofs"})
	if len(findings) != 1 || findings[0].Code != "state.remote_filesystem" || findings[0].Severity != policy.Warning ||
		!strings.Contains(findings[0].Message, "virtiofs") {
		t.Errorf("findings %+v", findings)
	}
}
