package toolpath

import (
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxReadings bounds the ways in which one name can be understood. An honest name has up to three.
	maxReadings = 64
	// No system opens a longer path.
	maxPathBytes = 32 << 10
)

var errObscurePath = errors.New("a path of the call is too long, or can be read in too many ways")

var (
	argumentEnd = regexp.MustCompile(`</arg_value>>+$`)
	officeSlip  = regexp.MustCompile(`(?i)\.(doc|ppt|xls)x?c?odex$`)
	otherSpace  = regexp.MustCompile(`[\x{A0}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}]`)
)

// WithoutArgumentEnd drops what some models leave at the end of a path or a command, as OpenClaw does.
func WithoutArgumentEnd(text string) string { return argumentEnd.ReplaceAllString(text, "") }

// repairs are what OpenClaw does to a path after the hook has seen it. Which of them it makes, in what
// order and how often depends on the tool, the sandbox and the release, so every result is judged.
var repairs = []func(name string) string{
	WithoutArgumentEnd,
	func(name string) string {
		return officeSlip.ReplaceAllStringFunc(name, func(slip string) string { return strings.ToLower(slip[:4]) + "x" })
	},
	func(name string) string { return otherSpace.ReplaceAllString(name, " ") },
	func(name string) string { return strings.TrimPrefix(name, "@") },
	strings.TrimSpace,
	fromFileURL,
	filepath.ToSlash,
	path.Clean,
}

// fromFileURL reads an address as JavaScript does, which forgives more than Go.
func fromFileURL(name string) string {
	const scheme = "file://"
	if len(name) < len(scheme) || !strings.EqualFold(name[:len(scheme)], scheme) {
		return name
	}
	address := strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/").Replace(name[len(scheme):])
	address = strings.TrimRightFunc(address, func(r rune) bool { return r <= ' ' })
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	_, address, _ = strings.Cut(address, "/") // after the host
	unescaped, err := url.PathUnescape(address)
	if err != nil {
		return name
	}
	if filepath.IsAbs(unescaped) {
		return unescaped // it begins with a drive
	}
	return "/" + unescaped
}

var (
	beforeDaytime  = regexp.MustCompile(`(?i) ([AP]M\b)`)
	straightQuotes = strings.NewReplacer("‘", "'", "’", "'")
	curlyQuotes    = strings.NewReplacer("'", "’", "‘", "’")
)

// twinsOf gives the other spellings that OpenClaw tries when a file to be read is not there. They differ in the spaces,
// the apostrophes or the Unicode form of the last part.
func twinsOf(names []string) (twins []string) {
	for _, name := range names {
		folder, last := path.Split(name)
		last = otherSpace.ReplaceAllString(last, " ")
		for _, spaced := range []string{last, beforeDaytime.ReplaceAllString(last, "\u202f$1")} {
			for _, quoted := range []string{straightQuotes.Replace(spaced), curlyQuotes.Replace(spaced)} {
				twins = append(twins, folder+norm.NFC.String(quoted), folder+norm.NFD.String(quoted))
			}
		}
	}
	slices.Sort(twins)
	return slices.DeleteFunc(slices.Compact(twins), func(twin string) bool { return slices.Contains(names, twin) })
}

// readings gives a name, and all that any series of repairs can make of it.
func readings(name string) ([]string, error) {
	all := []string{name}
	for i := 0; i < len(all); i++ {
		if len(all) > maxReadings || len(name) > maxPathBytes {
			return nil, errObscurePath
		}
		for _, repair := range repairs {
			if repaired := repair(all[i]); !slices.Contains(all, repaired) {
				all = append(all, repaired)
			}
		}
	}
	return all, nil
}
