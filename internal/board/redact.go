package board

import (
	"strings"

	"github.com/remit/remit/internal/param"
)

// shortestSecret keeps a token that a caller chose, such as "test", from being cut out of ordinary words.
const shortestSecret = 16

func (c *Card) secret() (token string, quotable bool) {
	token = string(valueOf(c.Metadata.Claim).Token)
	return token, len(token) >= shortestSecret
}

// redactIn takes the card's token out of the parameters that in points to, since everyone can read a card's texts.
func (c *Card) redactIn(in any) {
	if token, quotable := c.secret(); quotable {
		param.Rewrite(in, func(text string) string { return strings.ReplaceAll(text, token, Redacted) })
	}
}

// hideQuotesIn redacts the token in the records of a card that was read, since OpenClaw stores them as
// a worker wrote them. The title and notes stay: a claimer chooses its token, and could so cut words
// out of the instructions.
func (c *Card) hideQuotesIn(m *Metadata) {
	if _, quotable := c.secret(); !quotable {
		return
	}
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

// RunError makes a text fit to be the error of one of the card's attempts.
func (c *Card) RunError(text string) string {
	c.hideToken(&text)
	return shorten(text, 800)
}
