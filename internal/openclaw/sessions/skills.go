package sessions

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
)

// SkillSelections gives the library skills that a stored session has pinned, as the JSON text that
// OpenClaw hashes into the session's scope key. It is empty when there are none.
func (s *Store) SkillSelections(ctx context.Context, agentID, sessionKey string) (string, error) {
	entry, path, err := s.storedSession(ctx, agentID, sessionKey)
	if entry == nil {
		return "", err
	}
	var stored struct {
		SkillLibrarySelections []jsontext.Value
		SkillsSnapshot         struct{ LibrarySelections []jsontext.Value }
	}
	if json.Unmarshal(entry, &stored, lenient.JSON) != nil {
		return "", damagedSession(path, sessionKey)
	}
	selections := stored.SkillLibrarySelections
	if selections == nil {
		selections = stored.SkillsSnapshot.LibrarySelections
	}
	if len(selections) == 0 {
		return "", nil
	}
	// Formatting keeps the order of the keys and escapes no more than JavaScript does.
	text, err := json.Marshal(selections)
	return string(text), err
}
