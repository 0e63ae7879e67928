package workboard

import "strings"

// shortestSecret keeps a token that a caller chose, such as "test", from being cut out of ordinary words.
const shortestSecret = 16

func (c *Card) secret() (token string, quotable bool) {
	token = string(valueOf(c.Metadata.Claim).Token)
	return token, len(token) >= shortestSecret
}

// withoutToken redacts the card's token wherever a worker has quoted it, since everyone can read a card's texts.
func (c *Card) withoutToken(in Input) Input {
	token, quotable := c.secret()
	if !quotable {
		return in
	}
	clean := asInput(redactIn(in, token))
	if in.Has("token") {
		clean["token"] = in["token"]
	}
	return clean
}

func redactIn(value any, secret string) any {
	switch value := value.(type) {
	case string:
		return strings.ReplaceAll(value, secret, Redacted)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = redactIn(item, secret)
		}
		return items
	case Input, map[string]any:
		object := Input{}
		for key, item := range asInput(value) {
			object[key] = redactIn(item, secret)
		}
		return object
	}
	return value
}

// hideQuotes redacts the token in the records of a card that was read, since OpenClaw stores them as
// a worker wrote them. The title and notes stay: a claimer chooses its token, and could so cut words
// out of the instructions.
func (c *Card) hideQuotes() {
	if _, quotable := c.secret(); !quotable {
		return
	}
	m := &c.Metadata
	c.hideToken(&m.Automation.Summary)
	if m.WorkerProtocol != nil {
		c.hideToken(&m.WorkerProtocol.Detail)
	}
	for i := range m.Attempts {
		c.hideToken(&m.Attempts[i].Error)
	}
	for i := range m.Comments {
		c.hideToken(&m.Comments[i].Body)
	}
	for i := range m.Links {
		c.hideToken(&m.Links[i].Title, &m.Links[i].URL)
	}
	for i := range m.Proof {
		c.hideToken(&m.Proof[i].Label, &m.Proof[i].Command, &m.Proof[i].URL, &m.Proof[i].Note)
	}
	for i := range m.Artifacts {
		c.hideToken(&m.Artifacts[i].Label, &m.Artifacts[i].URL, &m.Artifacts[i].Path)
	}
	for i := range m.Attachments {
		c.hideToken(&m.Attachments[i].FileName, &m.Attachments[i].Note)
	}
	for i := range m.WorkerLogs {
		c.hideToken(&m.WorkerLogs[i].Message)
	}
}

func (c *Card) hideToken(texts ...*string) {
	if token, quotable := c.secret(); quotable {
		for _, text := range texts {
			*text = strings.ReplaceAll(*text, token, Redacted)
		}
	}
}
