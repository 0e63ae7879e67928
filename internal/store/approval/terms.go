package approval

import (
	"maps"
	"net/url"
	"slices"

	"github.com/remit/remit/internal/board"
)

// Terms stand for all that an approval of a card would cover, in one text that whoever saw the card can hand back.
// They have a digest for each part, and no text of the card.
type Terms string

// TermsOf gives those of a card as it is described.
func TermsOf(given board.Instructions, confinement Confinement) Terms {
	lists := map[string][]string{}
	for _, entry := range given.Entries {
		lists[entry.Part] = append(lists[entry.Part], exactDigest(entry))
	}
	parts := digests(given.Settings)
	maps.Copy(parts, digests(confinement.Parts))
	parts["the agent's grants"] = exactDigest(confinement.Grants.digested())
	for part, entries := range lists {
		parts[part] = exactDigest(slices.Sorted(slices.Values(entries))) // a reorder of other cards changes nothing
	}
	encoded := url.Values{}
	for name, digest := range parts {
		encoded.Set(name, digest)
	}
	return Terms(encoded.Encode())
}

// Differences names the parts in which later terms differ. A text that is no terms differs in every part.
func (t Terms) Differences(later Terms) []string {
	before, now := t.parts(), later.parts()
	return slices.Compact(slices.Sorted(slices.Values(append(differing(before, now), differing(now, before)...))))
}

func (t Terms) parts() map[string]string {
	decoded, _ := url.ParseQuery(string(t)) // what cannot be read is absent
	parts := map[string]string{}
	for name := range decoded {
		parts[name] = decoded.Get(name)
	}
	return parts
}
