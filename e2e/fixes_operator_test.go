//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// cures is what all the scripts have shown.
type cures struct {
	sync.Mutex
	proven   []followed
	finished int
}

// followed is a command that was run for a finding: the text around it as printed, less any variables for the shell.
type followed struct {
	asked, code   string // such as audit and container.stale
	before, after string // the command is at the start of after
}

// operator is the person in one script, who does what remit says.
type operator struct {
	*testscript.TestScript
	t     testing.TB
	all   *cures
	state string
	live  *livegateway.Gateway
	about string // a text that a finding must hold to count

	question []string
	codes    []string
	pattern  *regexp.Regexp // stands for a code, where a message has none
	printed  string
	steps    []followed
}

// sees CODE[,CODE...] ARGS... wants those findings from remit ARGS.
func (o *operator) sees(args []string) {
	o.question, o.codes, o.pattern, o.steps = args[1:], strings.Split(args[0], ","), nil, nil
	if found := o.found(); len(found) != len(o.codes) {
		o.Fatalf("of %q, there are only %q", o.codes, found)
	}
	o.printed, _ = o.run("remit", o.question...)
}

// reads PATTERN ARGS... is sees for a message that has no code.
func (o *operator) reads(args []string) {
	o.question, o.codes, o.pattern, o.steps = args[1:], []string{""}, regexp.MustCompile(args[0]), nil
	o.printed, _ = o.run("remit", o.question...)
	if !o.pattern.MatchString(o.printed) {
		o.Fatalf("nothing matches %s", o.pattern)
	}
}

// gone asks the last question again, or remit ARGS if given, and wants an answer without what was seen.
func (o *operator) gone(args []string) {
	if len(args) > 0 {
		o.question = args
	}
	if o.live != nil {
		livegateway.Await(o.t, "the Gateway to take up the cure", func() bool { return len(o.found()) == 0 })
	}
	if o.pattern == nil {
		if found := o.found(); len(found) > 0 {
			o.Fatalf("%q is still there", found)
		}
	} else if printed, exit := o.run("remit", o.question...); exit > 1 || o.pattern.MatchString(printed) {
		o.Fatalf("exit %d, or %s still matches", exit, o.pattern)
	}
	o.all.Lock()
	defer o.all.Unlock()
	o.all.proven, o.steps = append(o.all.proven, o.steps...), nil
}

// found gives those of the codes that the question's JSON has now.
func (o *operator) found() []string {
	if _, exit := o.run("remit", append(slices.Clone(o.question), "--json")...); exit > 1 {
		o.Fatalf("exit %d", exit)
	}
	var answer any
	o.Check(json.Unmarshal([]byte(o.ReadFile("stdout")), &answer))
	return slices.DeleteFunc(slices.Clone(o.codes), func(code string) bool { return !o.holds(answer, code) })
}

func (o *operator) holds(value any, code string) bool {
	parts, _ := value.([]any)
	if object, ok := value.(fields); ok {
		if (object["code"] == code || object["cause"] == code) && strings.Contains(fmt.Sprint(object), o.about) {
			return true
		}
		parts = slices.Collect(maps.Values(object))
	}
	return slices.ContainsFunc(parts, func(part any) bool { return o.holds(part, code) })
}

const variables = `(?:[A-Z_]+=\S+ )*`

var (
	variablesBeforeCommand = regexp.MustCompile(variables + `\b(remit|openclaw|docker|podman) `)
	placeholder            = regexp.MustCompile(` (CARD|BOARD|BINARY|FOLDER)\b`)
)

// follow PATTERN [WORD...] runs every printed command that matches, to its closing backquote if it has one.
// A word such as CARD stands for the script's variable. The WORDs are what the advice leaves to its reader.
// What a command prints can be followed in turn.
func (o *operator) follow(args []string) {
	printed := o.printed
	matches := regexp.MustCompile("(?m)(`?)("+variables+"(?:"+args[0]+"))").FindAllStringSubmatchIndex(printed, -1)
	if len(matches) == 0 {
		o.Fatalf("no command matches %s in\n%s", args[0], printed)
	}
	var done []string
	for _, match := range matches {
		start, end := match[4], match[5]
		if quoted := match[3] > match[2]; quoted {
			end += strings.IndexByte(printed[end:], '`')
		}
		line := placeholder.ReplaceAllStringFunc(printed[start:end], func(name string) string {
			return " " + shellescape.Quote(o.Getenv(name[1:]))
		})
		if !slices.Contains(done, line) {
			done = append(done, line)
			o.printed += o.paste(strings.TrimSpace(line + " " + shellescape.QuoteCommand(args[1:])))
		}
		for _, code := range o.codes {
			before, after := withoutVariables(printed[:start]), withoutVariables(printed[start:])
			o.steps = append(o.steps, followed{o.question[0], code, before, after})
		}
	}
}

func withoutVariables(text string) string {
	return variablesBeforeCommand.ReplaceAllString(text, "$1 ")
}

// paste runs a line in a new shell, which does not know the state directory. OpenClaw is the real one, in isolation.
func (o *operator) paste(line string) string {
	o.Logf("$ %s", line)
	const prelude = `unset OPENCLAW_STATE_DIR
		openclaw() { printf '%s\0' "$OPENCLAW_STATE_DIR" "$@" >"$WORK/openclaw.args"; }; `
	// With failglob an unquoted [ or * is an error, as it is in zsh.
	printed, exit := o.run("bash", "-O", "failglob", "-c", prelude+line)
	if exit > 1 {
		o.Fatalf("exit %d", exit)
	}
	if !strings.HasPrefix(withoutVariables(line), "openclaw ") {
		return printed
	}
	words := strings.Split(strings.TrimSuffix(o.ReadFile(o.Getenv("WORK")+"/openclaw.args"), "\x00"), "\x00")
	if words[0] != o.state {
		o.Fatalf("the line is for the state directory %q", words[0])
	}
	return testenv.OpenClaw(o.t, o.state, latest, words[1:]...)
}

func (o *operator) run(program string, args ...string) (printed string, exit int) {
	err := o.Exec(program, args...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		exit, err = failed.ExitCode(), nil
	}
	o.Check(err)
	return o.ReadFile("stdout") + o.ReadFile("stderr"), exit
}
