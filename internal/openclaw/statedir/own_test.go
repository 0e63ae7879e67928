package statedir

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhichFoldersAreStateDirectories(t *testing.T) {
	const elsewhere = "../elsewhere.json"
	for _, c := range []struct {
		files, config string
		own           bool
	}{
		{"README.md openclaw.json.example", "", false},
		{"openclaw.json.example", "", false},
		{"README.md tmp/openclaw/x.log", "", false},
		{"README.md agents/a/agent/main.py", "", false},
		{"README.md logs/config-dump.txt", "", false},
		{"workspace/AGENTS.md .openclaw/openclaw.json", "", false},
		{"workspace/AGENTS.md .openclaw/openclaw.json", ".openclaw/openclaw.json", false},
		{"notes.txt " + elsewhere, elsewhere, false},
		{"notes.txt conf/c.json", "conf/c.json", false},
		{"logs/build.log", "", false},

		{"", "", true},
		{".env .DS_Store", "", true},
		{"notes.txt openclaw.json", "", true},
		{"notes.txt openclaw.json.bak.1", "", true},
		{"notes.txt clawdbot.json " + elsewhere, elsewhere, true},
		{"notes.txt mine.json", "mine.json", true},
		{"conf/c.json", "conf/c.json", true},
		{"tmp/openclaw-1000/gateway.lock", "", true},
		{"workspace/AGENTS.md agents/main/sessions/a.jsonl", "", true},
		{"credentials/oauth.json sessions/sessions.json", "", true},
		{"notes.txt agents/main/sessions/sessions.json", "", true},
		{elsewhere, elsewhere, true},
		{"logs/gateway.log " + elsewhere, elsewhere, true},
		{"notes.txt state/openclaw.sqlite " + elsewhere, elsewhere, true},
	} {
		dir := filepath.Join(t.TempDir(), "state")
		err := os.Mkdir(dir, 0o700)
		for name := range strings.FieldsSeq(c.files) {
			path := filepath.Join(dir, name)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("{}"), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
		state := State{Dir: dir, ConfigPath: filepath.Join(dir, cmp.Or(c.config, "openclaw.json"))}
		if err := state.CheckOwn(); errors.Is(err, ErrForeign) == c.own {
			t.Errorf("%s, with the config %q: %v", c.files, c.config, err)
		}
	}
}
