//go:build unix

package checkout

import (
	"strings"
	"testing"
)

func TestRunsProgram(t *testing.T) {
	for setting, want := range map[string]bool{
		"CORE||SSHcommand|ssh -i k": true, "core|x|sshCommand|ssh": false, "core||pager|": false,
		"core||fsmonitor|./watch": true, "core||fsmonitor|True": false, "core||fsmonitor|0": false,
		"core||hooksPath|.husky": true, "core||hooksPath|/dev/null": false,
		"core||gitProxy|p for x": true, "core||gitProxy|none for x": false,
		"pager||log|less": true, "pager||log|off": false,
		"alias||l|!ls": true, "alias|l|command|!ls": true, "alias||l|-c core.pager=x log": true, "alias||l|log": false,
		"filter|lfs|process|git-lfs": true, "filter|lfs|required|true": false,
		"diff|x|textconv|t": true, "diff||tool|meld": false, "merge|x|driver|d": true, "merge|x|name|d": false,
		"credential||helper|store": true, "credential|https://h|helper|store": true, "credential||username|u": false,
		"submodule|s|update|!x": true, "submodule|s|update|rebase": false,
		"remote|o|url|ext::x": true, "remote|o|url|https://h": false,
		"url|ext::x|insteadOf|h": true, "url|ssh://h|insteadOf|h": false,
		"protocol|ext|allow|always": true, "protocol|ext|allow|never": false, "protocol|file|allow|always": false,
		"sendemail|me|smtpServer|/bin/x": true, "sendemail||smtpServer|mail.example.com": false,
	} {
		if part := strings.Split(setting, "|"); RunsProgram(part[0], part[1], part[2], part[3]) != want {
			t.Errorf("%s: want %t", setting, want)
		}
	}
}

func TestProgramsAreNamedWithoutTheirValues(t *testing.T) {
	root := build(t, `repo a; cd a; git config credential.https://me:SECRET@example.com.helper '!echo SECRET'
		git config include.path more; git config -f .git/more filter.x.clean 'run SECRET'
		cd .git/hooks; touch pre-push pre-commit pre-commit.old; chmod +x pre-commit*`)
	const want = "credential.*.helper in .git/config, filter.x.clean in .git/more, the hook .git/hooks/pre-commit"
	if got := strings.Join(Inspect(root+"/a").Programs, ", "); got != want {
		t.Errorf("got %s", got)
	}
}
