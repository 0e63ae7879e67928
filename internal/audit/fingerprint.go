package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// FingerprintKey names the fingerprint in SARIF. A change of recipe needs a new version here.
const FingerprintKey = "remitFinding/v1"

// fingerprint identifies a finding from one review to the next, whatever its wording or severity.
func (f Finding) fingerprint() string {
	if f.Code == "access.escalation" {
		f.Path = "" // only an example of what the step leads to
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%s", f.Code, f.Subject.Kind, f.Subject.identity().ID, f.Path))
	return hex.EncodeToString(sum[:16])
}
