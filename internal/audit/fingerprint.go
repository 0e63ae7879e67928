package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// FingerprintKey names the fingerprint in SARIF. A change of recipe needs a new version here.
const FingerprintKey = "remitFinding/v1"

// fingerprint identifies a finding from one review to the next, whatever its wording or severity.
func (f Finding) fingerprint() string {
	id := f.Subject.ID
	if f.Subject.Kind == "container" {
		id = cmp.Or(f.Subject.Name, id) // a recreated container keeps only its name
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%s", f.Code, f.Subject.Kind, id, f.Path))
	return hex.EncodeToString(sum[:16])
}
