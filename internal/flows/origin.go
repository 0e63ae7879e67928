package flows

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// normalOrigin gives a stored requester origin as OpenClaw loads it: four keys at most, trimmed.
// It does not know the aliases that channel plugins give their names.
func normalOrigin(stored jsontext.Value) jsontext.Value {
	var in struct {
		Channel any `json:"channel"`
		To      any `json:"to"`
		Account any `json:"accountId"`
		Thread  any `json:"threadId"`
	}
	if stored.Kind() != '{' || json.Unmarshal(stored, &in, lenient) != nil {
		return nil
	}
	out := struct {
		Channel string `json:"channel,omitzero"`
		To      string `json:"to,omitzero"`
		Account string `json:"accountId,omitzero"`
		Thread  any    `json:"threadId,omitempty"`
	}{strings.ToLower(trimmed(in.Channel)), trimmed(in.To), accountID(trimmed(in.Account)), trimmed(in.Thread)}
	if number, ok := in.Thread.(float64); ok {
		out.Thread = math.Trunc(number)
	}
	normal, err := json.Marshal(out, lenient)
	if err != nil || string(normal) == "{}" {
		return nil
	}
	return normal
}

func trimmed(value any) string {
	text, _ := value.(string)
	return strings.TrimSpace(text)
}

const longestAccountID = 64

var notAccountID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9_-]+`) })

func accountID(given string) string {
	id := strings.ToLower(given)
	if id == "" {
		return ""
	}
	if id[0] != '-' && id[0] != '_' && len(id) <= longestAccountID && !notAccountID().MatchString(id) {
		return id
	}
	id = strings.Trim(notAccountID().ReplaceAllString(id, "-"), "-")
	return id[:min(len(id), longestAccountID)]
}
