package openclaw

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/joho/godotenv"
)

// variable is a value for ${NAME}.
type variable struct {
	value   string
	settled bool // it comes from the installation's own files, so the Gateway reads it too
}

// environment holds the variables that a config can use.
type environment map[string]variable

var reference = regexp.MustCompile(`\$?\$\{[A-Z_][A-Z0-9_]*\}`)

// envFiles lists the files of variables that the Gateway reads wherever it was started.
func (s State) envFiles() []string {
	files := []string{s.Path(".env")}
	if s.Dir == filepath.Join(s.Home, ".openclaw") {
		files = append(files, filepath.Join(s.Home, ".config", "openclaw", "gateway.env"))
	}
	return files
}

// loadEnvironment gathers the process's variables and those of the .env files; the first source wins.
func loadEnvironment(s State) (environment, *ConfigError) {
	env := make(environment, len(s.Env))
	for name, value := range s.Env {
		env[name] = variable{value: value}
	}
	if s.WorkDir != s.Dir {
		// This one may be any project's, so OpenClaw takes none of its own settings from it,
		// and it is no fault of the installation if it cannot be read.
		local, _ := readEnvFile(filepath.Join(s.WorkDir, ".env"))
		for name, value := range local {
			if _, set := env[name]; !set && !strings.HasPrefix(name, "OPENCLAW_") {
				env[name] = variable{value: value}
			}
		}
	}
	for _, path := range s.envFiles() {
		values, err := readEnvFile(path)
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

// readEnvFile reads a line at a time, because OpenClaw skips a line that is no assignment.
func readEnvFile(path string) (map[string]string, error) {
	text, err := ReadText(path, maxEnvFileBytes)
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
func (env environment) addBlock(block *node) {
	for _, source := range []*node{block, block.get("vars")} {
		for _, key := range source.keys() {
			name, value := strings.TrimSpace(key), source.get(key).text()
			if blank(env[name].value) && !blank(value) && !hasReference(value) {
				env[name] = variable{value: value, settled: true}
			}
		}
	}
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func hasReference(text string) bool {
	for _, match := range reference.FindAllString(text, -1) {
		if !strings.HasPrefix(match, "$$") {
			return true
		}
	}
	return false
}

// substitute replaces the variables in every string of doc. One that has no value stays as written.
func (env environment) substitute(doc *node) (fault *ConfigError) {
	added := 0
	doc.walk(func(n *node) {
		if fault != nil || !strings.Contains(n.text(), "${") {
			return
		}
		n.unexpanded = n.text()
		n.value = reference.ReplaceAllStringFunc(n.text(), func(match string) string {
			if strings.HasPrefix(match, "$$") {
				return match[1:]
			}
			v := env[match[2:len(match)-1]]
			if !v.settled || v.value == "" {
				n.ambient = append(n.ambient, match)
			}
			added += len(v.value)
			if v.value == "" || added > maxConfigBytes {
				return match
			}
			return v.value
		})
		if added > maxConfigBytes {
			fault = n.fault("variables add more than %d MiB to the config", maxConfigBytes>>20)
		}
	})
	return fault
}

// Getenv gives a variable as the Gateway would see it: from the process, a .env file or the config.
func (c *Config) Getenv(name string) string { return c.env[name].value }

// Env is the environment that the Gateway would have, but for a ./.env, which may be any project's.
func (in *Installation) Env() map[string]string {
	if in.Config == nil {
		return in.State.Env
	}
	env := make(map[string]string, len(in.Config.env))
	for name, variable := range in.Config.env {
		if _, own := in.State.Env[name]; own || variable.settled {
			env[name] = variable.value
		}
	}
	return env
}
