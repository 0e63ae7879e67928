package hostfiles

import (
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/statedir"
)

func FuzzCommandLine(f *testing.F) {
	f.Add("sh", "cd /srv && node --require=./a.js b.js", "/srv")
	f.Add("&", "", "")
	f.Fuzz(func(t *testing.T, command, arg, cwd string) {
		dir := t.TempDir()
		text, _ := json.Marshal(map[string]any{"command": command, "args": []string{arg}, "cwd": cwd}, lenient.JSON)
		state := statedir.State{Dir: dir, WorkDir: dir, Home: dir, Drafts: map[string]string{"": string(text)}}
		doc, fault := configdoc.Read(state)
		if fault != nil {
			t.Fatal(fault)
		}
		list := hostFileList{state: state, env: map[string]string{"PATH": dir}}
		list.addCommand(doc.Root.Get("command"), "a program")
		for _, file := range list.files {
			if !filepath.IsAbs(file.Path) || file.Path != filepath.Clean(file.Path) {
				t.Errorf("%q is not a clean absolute path", file.Path)
			}
		}
	})
}
