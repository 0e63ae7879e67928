package configdoc

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/joho/godotenv"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// variable is a value for ${NAME}.
type variable struct {
	value   string
	settled bool // it comes from the installation's own files, so the Gateway reads it too
}

// environment holds the variables that a config can use.
type environment map[string]variable

var reference = regexp.MustCompile(`\$?\$\{[A-Z_][A-Z0-9_]*\}`)

// loadEnvironment gathers the process's variables and those of the .env files; the first source wins.
func loadEnvironment(s statedir.State) (environment, *Error) {
	env := make(environment, len(s.Env))
	for name, value := range s.Env {
		env[name] = variable{value: value}
	}
	if s.WorkDir != s.Dir {
		// This one may be any project's, so OpenClaw takes none of its own settings from it,
		// and it is no fault of the installation if it cannot be read.
		local, _ := ReadEnvFile(filepath.Join(s.WorkDir, ".env"))
		for name, value := range local {
			if _, set := env[name]; !set && !strings.HasPrefix(name, "OPENCLAW_") {
				env[name] = variable{value: value}
			}
		}
	}
	for _, path := range s.EnvFiles() {
		values, err := ReadEnvFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, unreadable(path, err)
		}
		for name, value := range values {
			if _, set := env[name]; !set {
				env[name] = variable{value: value, settled: true}
			}
		}
	}
	return env, nil
}

// ReadEnvFile reads a line at a time, because OpenClaw skips a line that is no assignment.
func ReadEnvFile(path string) (map[string]string, error) {
	text, err := lenient.ReadText(path, maxEnvFileBytes)
	if err != nil {
		return nil, err
	}
	// To OpenClaw, $ and most backslashes are plain text; the library would expand them.
	hide := strings.NewReplacer("$", "\uFDD0", `\n`, `\n`, `\r`, `\r`, `\`, "\uFDD1")
	restore := strings.NewReplacer("\uFDD0", "$", "\uFDD1", `\`)
	values := map[string]string{}
	for _, line := range strings.FieldsFunc(hide.Replace(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		assignment, _ := godotenv.Unmarshal(line)
		for name, value := range assignment {
			values[name] = restore.Replace(value)
		}
	}
	return values, nil
}

// addBlock fills the variables that are still blank from the config's env block.
func (env environment) addBlock(block *Node) {
	for _, source := range []*Node{block, block.Get("vars")} {
		for _, key := range source.Keys() {
			name, value := strings.TrimSpace(key), source.Get(key).Text()
			if ident.Blank(env[name].value) && !ident.Blank(value) && !HasReference(value) {
				env[name] = variable{value: value, settled: true}
			}
		}
	}
}

// References lists each ${NAME} in a text, and each $${NAME} that stands for those characters.
func References(text string) []string { return reference.FindAllString(text, -1) }

// HasReference reports whether a text names a variable.
func HasReference(text string) bool {
	for _, match := range References(text) {
		if !strings.HasPrefix(match, "$$") {
			return true
		}
	}
	return false
}

// substitute replaces the variables in every string of doc. One that has no value stays as written.
func (env environment) substitute(doc *Node) (fault *Error) {
	added := 0
	doc.walk(func(n *Node) {
		if fault != nil || !strings.Contains(n.Text(), "${") {
			return
		}
		n.unexpanded = n.Text()
		n.value = reference.ReplaceAllStringFunc(n.Text(), func(match string) string {
			if strings.HasPrefix(match, "$$") {
				return match[1:]
			}
			v := env[match[2:len(match)-1]]
			if !v.settled || v.value == "" {
				n.ambient = append(n.ambient, match)
			}
			added += len(v.value)
			if v.value == "" || added > MaxBytes {
				return match
			}
			return v.value
		})
		if added > MaxBytes {
			fault = n.Fault("variables add more than %d MiB to the config", MaxBytes>>20)
		}
	})
	return fault
}
