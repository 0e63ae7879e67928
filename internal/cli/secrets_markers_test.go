//go:build slow && unix

package cli

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// pieceLength is how much of a marker counts as a leak, so that one which is cut short is found too.
const pieceLength = 12

// markers gives the kind of secret for each piece of its marker, in each spelling.
type markers map[string]string

// markerOf has letters only, which no escaping for JSON, HTML, a URL or a shell changes.
func markerOf(kind string) string {
	letters := sha256.Sum256([]byte(kind))
	for i, b := range letters {
		letters[i] = 'a' + b%26
	}
	return string(letters[:24])
}

var placeholder = regexp.MustCompile(`«[^»]+»`)

// plant replaces each «kind» in a text by its marker, and looks for that from now on.
func (m markers) plant(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		kind := strings.Trim(match, "«»")
		marker := markerOf(kind)
		spellings := []string{marker, strings.ToUpper(marker), hex.EncodeToString([]byte(marker))}
		for skipped := range 3 { // base64 depends on where the marker starts
			spellings = append(spellings, base64.RawStdEncoding.EncodeToString([]byte(marker[skipped:])))
		}
		for _, spelling := range spellings {
			for at := range len(spelling) - pieceLength + 1 {
				m[spelling[at:at+pieceLength]] = kind
			}
		}
		return marker
	})
}

func (m markers) kinds() []string { return slices.Compact(slices.Sorted(maps.Values(m))) }

// find gives each kind that shows in a text, with the words around its first sight.
func (m markers) find(text string) map[string]string {
	text = strings.NewReplacer("\x00", "", `\x00`, "", `\u0000`, "").Replace(text) // UTF-16 that was read as bytes
	found := map[string]string{}
	for at := range len(text) - pieceLength + 1 {
		if kind, shows := m[text[at:at+pieceLength]]; shows && found[kind] == "" {
			found[kind] = text[max(at-80, 0):min(at+40, len(text))]
		}
	}
	return found
}

func (m markers) wantNone(t *testing.T, where, text string) {
	t.Helper()
	for kind, around := range m.find(text) {
		t.Errorf("LEAK of the %s in %s: %q", kind, where, around)
	}
}

func TestAMarkerIsFoundInEverySpelling(t *testing.T) {
	m := markers{}
	secret := m.plant(`"«key»/&`)
	spellings := []string{
		secret[:pieceLength+1], strings.ToUpper(secret), strconv.Quote(secret), url.QueryEscape(secret),
		hex.EncodeToString([]byte(secret)), strings.Join(strings.Split(secret, ""), "\x00"),
	}
	for _, before := range []string{"", "m", "me"} {
		spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(before+secret)),
			base64.URLEncoding.EncodeToString([]byte(before+secret)))
	}
	for _, spelling := range spellings {
		if m.find(spelling)["key"] == "" {
			t.Errorf("the marker was not found in %q", spelling)
		}
	}
	if found := m.find(markerOf("another key")); len(found) > 0 {
		t.Errorf("another marker was taken for %v", found)
	}
}
