package flows

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	redacted = "[redacted]"
	// A Workboard worker's prompt gives its claim token after this label and a colon.
	tokenLabel = "claim token"
	// shortestToken is the least that is hidden away from its label too; less would hide ordinary words.
	shortestToken = 8
)

// Redacted gives the flow with no claim token in it: neither its own, for a mirrored flow's goal
// can be a whole prompt, nor one of these tasks, whose summaries it may repeat.
func (f Flow) Redacted(tasks ...Task) Flow {
	var tokens []string
	for _, task := range tasks {
		tokens = appendTokens(tokens, task.Task)
	}
	redact(tokens, []*string{&f.Goal, &f.CurrentStep, &f.BlockedSummary}, &f.StateJSON, &f.WaitJSON)
	return f
}

// Redacted gives the task with no claim token in it, even where the worker has repeated it.
func (t Task) Redacted() Task {
	summary := new(string)
	if t.TerminalSummary != nil {
		*summary, t.TerminalSummary = *t.TerminalSummary, summary
	}
	redact(nil, []*string{&t.Task, &t.Label, &t.Error, &t.ProgressSummary, summary}, &t.Detail)
	return t
}

// Redact gives a text with no claim token in it: neither a labelled one, nor one from these prompts.
func Redact(text string, prompts ...string) string {
	var tokens []string
	for _, prompt := range prompts {
		tokens = appendTokens(tokens, prompt)
	}
	redact(tokens, []*string{&text})
	return text
}

func redact(tokens []string, texts []*string, values ...*jsontext.Value) {
	for _, text := range texts {
		tokens = appendTokens(tokens, *text)
	}
	for _, value := range values {
		tokens = appendTokens(tokens, string(*value))
	}
	if len(tokens) == 0 {
		return
	}
	var pairs []string
	for _, token := range tokens {
		if len(token) >= shortestToken {
			pairs = append(pairs, token, redacted)
		}
	}
	repeats := strings.NewReplacer(pairs...)
	hide := func(text string) string { return repeats.Replace(hideLabelled(text)) }
	for _, text := range texts {
		*text = hide(*text)
	}
	for _, value := range values {
		if len(*value) > 0 {
			*value = jsontext.Value(hide(string(*value)))
			if !value.IsValid(lenient) { // the token was also a number, or part of an escape
				*value = jsontext.Value(`"` + redacted + `"`)
			}
		}
	}
}

func appendTokens(tokens []string, text string) []string {
	for {
		_, token, rest := cutToken(text)
		if token == "" {
			return tokens
		}
		tokens, text = append(tokens, token), rest
	}
}

func hideLabelled(text string) string {
	var out strings.Builder
	for {
		before, token, rest := cutToken(text)
		out.WriteString(before)
		if token == "" {
			return out.String()
		}
		out.WriteString(redacted)
		text = rest
	}
}

// cutToken splits text around its first labelled token. A quote or a backslash ends a token,
// so that the text may be JSON.
func cutToken(text string) (before, token, after string) {
	for at := 0; ; at++ {
		colon := strings.IndexByte(text[at:], ':')
		if colon < 0 {
			return text, "", ""
		}
		at += colon
		if !strings.EqualFold(text[max(0, at-len(tokenLabel)):at], tokenLabel) {
			continue
		}
		rest := strings.TrimLeft(text[at+1:], " \t")
		end := strings.IndexAny(rest, " \t\r\n\"\\")
		if end < 0 {
			end = len(rest)
		}
		if end > 0 {
			return text[:len(text)-len(rest)], rest[:end], rest[end:]
		}
	}
}
