package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// FingerprintKey names the fingerprint in SARIF. A change of recipe needs a new version here.
const FingerprintKey = "remitFinding/v1"

// fingerprint identifies a finding from one review to the next, whatever its wording or severity.
// The part after a hyphen stands for its facts or its parts, if it has any.
func fingerprint(f Finding) string {
	if f.Code == "access.escalation" {
		f.Path = "" // only an example of what the step leads to
	}
	subject := f.Subject.Identity()
	place := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%s", f.Code, subject.Kind, subject.ID, f.Path))
	for _, part := range f.Parts {
		f.Facts = append(slices.Clip(f.Facts), fingerprint(part))
	}
	if len(f.Parts) > 0 {
		slices.Sort(f.Facts) // the order of the parts may change with their wording
	}
	if len(f.Facts) == 0 {
		return hex.EncodeToString(place[:16])
	}
	facts := sha256.Sum256(fmt.Appendf(nil, "%q", f.Facts))
	return fmt.Sprintf("%x-%x", place[:16], facts[:8])
}

// withoutFacts gives the part of a fingerprint that is of the code, the subject and the path.
func withoutFacts(fingerprint string) string {
	place, _, _ := strings.Cut(fingerprint, "-")
	return place
}
