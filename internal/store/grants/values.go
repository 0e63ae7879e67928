package grants

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
)

// names gives the paths and ids of the file their meaning in one installation.
type names struct {
	home   string   // empty if it is not known
	roster []string // nil if any agent may be named
}

func newNames(state statedir.State, roster []string) names {
	n := names{home: state.UserHome, roster: slices.Clone(roster)}
	for i, id := range roster {
		n.roster[i] = ident.NormalizeAgentID(id)
	}
	slices.Sort(n.roster)
	// OpenClaw then takes the working directory, where a path under never would hide nothing.
	if state.UserHome == state.WorkDir && ident.Blank(state.Env["HOME"]+state.Env["USERPROFILE"]) {
		n.home = ""
	}
	return n
}

func (n names) value(kind Kind, written string, literal bool) (string, error) {
	if kind == KindMayAsk {
		return n.agent(written)
	}
	return n.path(written, literal)
}

var alphanumeric = regexp.MustCompile(`[A-Za-z0-9]`)

// agent gives the id with its error if the roster lacks it.
func (n names) agent(written string) (string, error) {
	// OpenClaw would make "main" of these.
	if strings.ContainsAny(written, "*?") || !alphanumeric.MatchString(written) {
		return "", fmt.Errorf("%.80q is no agent's id. Name each agent, since there are no patterns", written)
	}
	id := ident.NormalizeAgentID(written)
	if _, known := slices.BinarySearch(n.roster, id); !known && n.roster != nil {
		return id, fmt.Errorf("unknown agent %.80q%s", written, suggest(id, n.roster))
	}
	return id, nil
}

func listed(known []string) string {
	const most = 8
	if len(known) > most {
		return strings.Join(known[:most], ", ") + ", …"
	}
	return strings.Join(known, ", ")
}

var (
	glob     = regexp.MustCompile(`[*?]|\[[^/]+\]|\{[^}]*,.*\}`)
	variable = regexp.MustCompile(`\$[A-Za-z_{(]|^%\w+%`)
)

// path takes what looks like a slip for a name only if it is marked as literal, or if a file has that name.
func (n names) path(written string, literal bool) (string, error) {
	path, err := n.absolute(written)
	slip := slipIn(written)
	switch {
	case err != nil && !variable.MatchString(written):
		return "", fmt.Errorf("%.200q %w", written, err)
	case err == nil && (slip == "" || literal || hostpath.Exists(path)):
		return path, nil
	}
	return "", fmt.Errorf("%.200q %s", written, slip)
}

func (n names) absolute(written string) (string, error) {
	rest, inHome := strings.CutPrefix(written, "~")
	switch {
	case strings.ContainsFunc(written, unicode.IsControl):
		return "", errors.New("has a control character. Write a path with forward slashes")
	case strings.ContainsRune(written, utf8.RuneError):
		return "", errors.New("is not in UTF-8. Save the file in that encoding")
	case inHome && rest != "" && !os.IsPathSeparator(rest[0]):
		return "", errors.New("does not start with ~/, and no other user's home is looked up. Write the whole path")
	case inHome && n.home == "":
		return "", errors.New("starts with ~, but HOME is not set. Write the whole path")
	case inHome:
		return filepath.Join(n.home, rest), nil
	case !filepath.IsAbs(written):
		return "", errors.New("is a relative path. Start it with / or ~/")
	}
	return filepath.Clean(written), nil
}

// slipIn says why a path is unlikely to mean what it says, if it is.
func slipIn(written string) string {
	switch {
	case variable.MatchString(written):
		return "has a variable, and none is expanded. Write the whole path, or start it with ~/"
	case glob.MatchString(written):
		return "is a glob, and none is expanded. Name the folder, which covers all that is in it"
	case strings.TrimSpace(written) != written:
		return "ends with a space"
	}
	return ""
}

// parseMoment takes a time with no zone for UTC, so that every reader agrees.
func parseMoment(text string) (time.Time, bool) {
	moment, ok := param.ParseTime(text, time.UTC)
	moment = moment.UTC()
	// The zero time would mean that it never expires.
	return moment, ok && !moment.IsZero() && moment.Year() <= 9999 && moment.Year() > 0
}
