package openclaw

import (
	"path/filepath"
	"testing"
)

func FuzzCommandLine(f *testing.F) {
	f.Add("sh", "cd /srv && node --require=./a.js b.js", "/srv")
	f.Add("&", "", "")
	f.Fuzz(func(t *testing.T, command, arg, cwd string) {
		block := newObject("")
		args := &node{value: []*node{{value: arg}}}
		block.set("command", &node{value: command})
		block.set("args", args)
		block.set("cwd", &node{value: cwd})
		dir := t.TempDir()
		list := hostFileList{Config: &Config{state: State{WorkDir: dir, Home: dir}}, env: map[string]string{"PATH": dir}}
		list.addCommand(block.get("command"), "a program")
		for _, file := range list.files {
			if !filepath.IsAbs(file.Path) || file.Path != filepath.Clean(file.Path) {
				t.Errorf("%q is not a clean absolute path", file.Path)
			}
		}
	})
}
