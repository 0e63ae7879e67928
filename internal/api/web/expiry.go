package web

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/grants"
)

// expiryHeader gives the milliseconds after which an answer may be wrong although no file has changed. It is a span
// and not a time, since a browser at the far end of a tunnel has another clock.
const expiryHeader = "Remit-Expires-In"

// expiry finds the first moment after a question at which its answer may change.
type expiry struct{ asked, answered, first time.Time }

// deadlineKey matches the keys of the times at which something ends or is due.
var deadlineKey = regexp.MustCompile(`(?i)^expires|until$|^scheduledAt$`)

// tellExpiry counts from the question, so that a moment which passed while it was being answered is not missed.
func tellExpiry(ctx context.Context, header http.Header, state statedir.State, asked time.Time, answer []byte) {
	e := expiry{asked: asked, answered: time.Now()}
	e.notePermissions(ctx, state)
	e.noteTimesIn(answer)
	if !e.first.IsZero() {
		header.Set(expiryHeader, strconv.FormatInt(max(0, time.Until(e.first).Milliseconds()+1), 10))
	}
}

func (e *expiry) note(moment time.Time) {
	if moment.After(e.asked) && (e.first.IsZero() || moment.Before(e.first)) {
		e.first = moment
	}
}

// noteUnder leaves out an answer's stamps of the present, such as a diagnostic's lastSeenAt. Each answer would have a
// new one, so the page would read without end.
func (e *expiry) noteUnder(key string, moment time.Time) {
	if moment.After(e.answered) || moment.After(e.asked) && deadlineKey.MatchString(key) {
		e.note(moment)
	}
}

// notePermissions notes the ends of grants and approvals, on which a verdict rests without naming them.
func (e *expiry) notePermissions(ctx context.Context, state statedir.State) {
	e.note(grants.Read(state, nil).NextExpiry(e.asked))
	approvals, _ := approval.List(ctx, state) // one that cannot be read is not valid, and so does not expire
	for _, each := range approvals {
		e.note(each.ExpiresAt)
	}
}

// noteTimesIn notes every time that an answer has: a text in RFC 3339, or Unix milliseconds under a key such as
// expiresAt. One that changes nothing costs the page a read.
func (e *expiry) noteTimesIn(answer []byte) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(answer))
	for previous := ""; ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return
		}
		text := ""
		if token.Kind() == '"' {
			text = token.String()
		}
		if token.Kind() == '0' && strings.HasSuffix(previous, "At") {
			milliseconds, _ := strconv.ParseInt(token.String(), 10, 64)
			e.noteUnder(previous, time.UnixMilli(milliseconds))
		}
		if text != "" && text[0] == '2' { // spares most texts a failed parse
			moment, _ := time.Parse(time.RFC3339, text)
			e.noteUnder(previous, moment)
		}
		previous = text
	}
}
