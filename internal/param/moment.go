package param

import (
	"fmt"
	"math"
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
	if age, err := ParseAge(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	if moment, ok := ParseTime(text, now.Location()); ok {
		return moment, nil
	}
	return time.Time{}, fmt.Errorf("%s %q is neither an age (90m, 7d) nor a time (2026-10-01, 2026-10-01T08:00:00Z)",
		name, text)
}

var longUnits = map[string]time.Duration{"d": 24 * time.Hour, "w": 7 * 24 * time.Hour}

// ParseAge is [time.ParseDuration] with whole days and weeks.
func ParseAge(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	for suffix, unit := range longUnits {
		digits, ok := strings.CutSuffix(text, suffix)
		count, err := strconv.ParseUint(digits, 10, 64)
		if ok && err == nil && count <= uint64(math.MaxInt64/unit) {
			return time.Duration(count) * unit, nil
		}
	}
	return time.ParseDuration(text)
}

var timeLayouts = []string{
	time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T15:04Z07:00",
	"2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z0700",
}

// ParseTime takes a date for the start of its day. The zone is for a text that names none.
func ParseTime(text string, zone *time.Location) (time.Time, bool) {
	text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	text = strings.ReplaceAll(strings.Replace(text, "UTC", "Z", 1), " ", "")
	for _, layout := range timeLayouts {
		moment, err := time.ParseInLocation(layout, text, zone)
		if err != nil {
			continue
		}
		if layout == time.DateOnly && moment.Format(layout) != text {
			_, moment = moment.ZoneBounds() // the clocks skipped that midnight
		}
		return moment, true
	}
	return time.Time{}, false
}
