package param

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Moment is Unix milliseconds, or a text for [ParseMoment].
type Moment struct {
	millis Number
	text   string
}

func (m *Moment) read(value any) {
	m.millis.read(value)
	m.text, _ = value.(string)
}

// Time is zero if none was given.
func (m Moment) Time(name string, now time.Time) (time.Time, error) {
	if m.millis.Valid {
		return time.UnixMilli(m.millis.Or(0)), nil
	}
	return ParseMoment(name, m.text, now)
}

// ParseMoment takes an age or a time. A time with no zone is local. The name is for the error.
func ParseMoment(name, text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	if count, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if since, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return since, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s %q is neither an age (90m, 7d) nor a time (2026-10-01, 2026-10-01T08:00:00Z)",
		name, text)
}
