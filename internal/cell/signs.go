package cell

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A symptom is a kind of failure that a wall can cause.
type symptom int

const (
	absent    symptom = iota + 1 // the path is not there, or may not be opened
	unwritten                    // the path cannot be changed
	taken                        // the name is in use, as by a link that leads nowhere
	noProgram                    // a name is not on the PATH
	offline                      // a host or its name cannot be reached
	refused                      // nothing listens at an address
)

// notFound is too common to count unless a shell says it.
const notFound = ": not found"

// wordings has what the C library, the shells, Git, Go, Node and Python print, in lower case. The first that a line
// has counts.
var wordings = []struct {
	symptom symptom
	phrases []string
}{
	{unwritten, []string{"read-only file system", "device or resource busy", "resource busy or locked"}},
	{offline, []string{
		"network is unreachable", "enetunreach", "temporary failure in name resolution", "temporary failure resolving",
		"name or service not known", "could not resolve host", "could not resolve proxy", "unable to resolve host",
		"eai_again", " enotfound", "no such host", "dial tcp: lookup",
	}},
	{refused, []string{"connection refused", "econnrefused", "failed to connect to"}},
	{noProgram, []string{"command not found", "executable file not found"}},
	{absent, []string{
		"no such file", "directory nonexistent", "permission denied", "operation not permitted", "can't cd to",
		"cannot find module", notFound, "does not exist", "not a git repository: ",
	}},
	{taken, []string{"file exists"}},
}

// sign is a line of output that shows a symptom.
type sign struct {
	symptom symptom
	// paths are what the line may be about, as it spells them. The likeliest is first.
	paths []string
	// creates and removes say what the line shows of the command's aim.
	creates, removes bool
}

const (
	maxLineBytes = 4 << 10
	maxSigns     = 50
)

// These are compiled on first use, since every start of remit would pay for them.
var (
	colours   = pattern(`\x1b\[[0-9;]*[A-Za-z]`)
	quoted    = pattern("(?:^|[ (])(?:'([^']+)'|\"([^\"]+)\"|‘([^’]+)’|`([^'`]+)['`])")
	pathStart = pattern(`(?:^| )((?:~|\.\.?)?/.*)`)
	creating  = pattern(`(?:cannot|could not|unable to|failed to) (?:create|touch|write)|mkdir|for writing|tee:`)
	removing  = pattern(`cannot (?:remove|move)|rename|unlink|rmdir|temporary file`)
	// What dash and env say of a program that they were to run.
	notRun = pattern(`(?:sh|: \d+): .+: not found$|(?:^|/)env: .+: no such file`)
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// signsIn gives the latest first.
func signsIn(output string) (signs []sign) {
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range slices.Backward(lines) {
		if found, ok := signIn(line); ok && len(signs) < maxSigns {
			signs = append(signs, found)
		}
	}
	return signs
}

func signIn(line string) (sign, bool) {
	if len(line) > maxLineBytes {
		return sign{}, false
	}
	lower := strings.ToLower(line)
	for _, wording := range wordings {
		for _, phrase := range wording.phrases {
			if !strings.Contains(lower, phrase) {
				continue
			}
			runs := notRun().MatchString(lower)
			found := sign{
				symptom: wording.symptom, paths: pathsIn(colours().ReplaceAllString(line, ""), phrase),
				creates: creating().MatchString(lower), removes: removing().MatchString(lower),
			}
			if runs && len(found.paths) == 1 && !strings.Contains(found.paths[0], "/") {
				found.symptom = noProgram
			}
			return found, runs || phrase != notFound
		}
	}
	return sign{}, false
}

// pathsIn takes what a line quotes. Otherwise the line is parts with colons between them, and the path is in the
// part that has the phrase, in the one before it, or in the one after it.
func pathsIn(line, phrase string) (paths []string) {
	if strings.Contains(line, "'$'") {
		return nil // a name that is quoted in pieces, since it cannot be printed
	}
	for _, match := range slices.Backward(quoted().FindAllStringSubmatch(line, -1)) {
		paths = append(paths, strings.Join(match[1:], ""))
	}
	if paths != nil {
		return paths
	}
	parts := strings.Split(line, ": ")
	at := slices.IndexFunc(parts, func(part string) bool {
		return strings.Contains(strings.ToLower(part), strings.Trim(phrase, ": "))
	})
	if at < 0 {
		return nil
	}
	for _, i := range []int{at, at + 1, at - 1} {
		if i < 0 || i == len(parts) {
			continue
		}
		if match := pathStart().FindStringSubmatch(parts[i]); match != nil {
			return []string{strings.TrimSuffix(strings.TrimSpace(match[1]), " "+phrase)}
		}
	}
	if words := strings.Fields(parts[max(at-1, 0)]); at > 0 && len(words) > 0 {
		return words[len(words)-1:]
	}
	return nil
}
