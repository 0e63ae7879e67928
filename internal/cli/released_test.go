//go:build unix

package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	runScripts(t, "released", scriptCommands{
		// thaw RELEASE unpacks that release's samples into $WORK.
		"thaw": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
			samples := testenv.Testdata("released", args[0])
			ts.Check(fs.WalkDir(os.DirFS(samples), ".", func(name string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					thawSample(ts, filepath.Join(samples, name), ts.MkAbs(name))
				}
				return err
			}))
		},
		// covers FILE wants all of the file's JSON in stdout, which may have gained keys.
		"covers": func(ts *testscript.TestScript, _ bool, args []string) {
			var want, got any
			ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
			ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
			ts.Check(coversJSON(args[0], want, got))
		},
		// beside-gateway CODE PROGRAM ARGS is exits while the Gateway's guard is held.
		"beside-gateway": func(ts *testscript.TestScript, _ bool, args []string) {
			state := statedir.State{Dir: ts.MkAbs("state"), Env: map[string]string{"TMPDIR": ts.Getenv("TMPDIR")}}
			guard, err := state.HoldGuard(t.Context())
			ts.Check(err)
			defer guard.Release()
			exits(ts, false, args)
		},
	})
}

func thawSample(ts *testscript.TestScript, from, to string) {
	ts.Check(os.MkdirAll(filepath.Dir(to), 0o700))
	content := []byte(ts.ReadFile(from))
	if strings.HasSuffix(to, ".sqlite.gz") {
		unpacked, err := gzip.NewReader(strings.NewReader(string(content)))
		ts.Check(err)
		content, err = io.ReadAll(unpacked)
		ts.Check(err)
		to = strings.TrimSuffix(to, ".gz")
	} else {
		content = bytes.ReplaceAll(content, []byte("$WORK"), []byte(ts.Getenv("WORK")))
	}
	ts.Check(os.WriteFile(to, content, 0o600))
	if database, isDump := strings.CutSuffix(to, ".sql"); isDump {
		ts.Check(sqlite.CreateEmpty(database))
		execSQL(ts, false, []string{database, to})
		ts.Check(os.Remove(to))
	}
}

func coversJSON(path string, want, got any) error {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, member := range want {
			if _, present := object[key]; !present {
				return fmt.Errorf("%s lacks %s", path, key)
			}
			if err := coversJSON(path+"."+key, member, object[key]); err != nil {
				return err
			}
		}
	case []any:
		list, isList := got.([]any)
		if !isList || len(list) != len(want) {
			return fmt.Errorf("%s is %v, want %v", path, got, want)
		}
		for i, item := range want {
			if err := coversJSON(fmt.Sprintf("%s[%d]", path, i), item, list[i]); err != nil {
				return err
			}
		}
	default:
		if got != want {
			return fmt.Errorf("%s is %v, want %v", path, got, want)
		}
	}
	return nil
}
