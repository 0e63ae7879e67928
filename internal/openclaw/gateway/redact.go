package gateway

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// shortestUnmistakable keeps a credential such as "main" from being cut out of a session's key.
const shortestUnmistakable = 16

// redact removes the credential from text that the other side wrote.
func (c *Client) redact(text string) string { return c.redactFrom(1, text) }

// redactFrame removes the credential from a whole frame: a chat or a plugin's report can quote it too.
func (c *Client) redactFrame(frame []byte) []byte {
	return []byte(c.redactFrom(shortestUnmistakable, string(frame)))
}

func (c *Client) redactFrom(shortest int, text string) string {
	for _, secret := range []Secret{c.endpoint.Token, c.endpoint.Password} {
		if len(secret) >= shortest {
			quoted, _ := jsontext.AppendQuote(nil, secret) // it replaces what is not UTF-8, as the request did
			text = strings.NewReplacer(string(quoted[1:len(quoted)-1]), hidden, string(secret), hidden).Replace(text)
		}
	}
	return text
}
