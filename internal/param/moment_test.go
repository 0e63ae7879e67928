package param

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestParseMoment(t *testing.T) {
	zone := time.FixedZone("", 2*60*60)
	now := time.Date(2027, 1, 20, 12, 0, 0, 0, zone)
	for text, want := range map[string]string{
		"90m": "2027-01-20T08:30:00Z", " 7d ": "2027-01-13T10:00:00Z", "2w": "2027-01-06T10:00:00Z",
		"2027-01-02": "2027-01-01T22:00:00Z", "2027-01-02T10:00": "2027-01-02T08:00:00Z",
		"2027-01-02 10:00:05": "2027-01-02T08:00:05Z", "2027-01-02 10:00 UTC": "2027-01-02T10:00:00Z",
		"2027-01-02t10:00:00-01:00": "2027-01-02T11:00:00Z",
	} {
		got, err := ParseMoment("--since", text, now)
		if err != nil || got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"soon", "7", "w", "-1d", "-5m", "1.5d", "99999w", "2027-13-01", "01/02/2027"} {
		if got, err := ParseMoment("--since", text, now); err == nil {
			t.Errorf("%q was taken for %v", text, got)
		}
	}
}

func TestADayWithNoMidnightBeginsWhenTheClocksChange(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	for day, want := range map[string]string{"2026-09-05": "2026-09-05T04:00:00Z", "2026-09-06": "2026-09-06T04:00:00Z"} {
		if got, _ := ParseTime(day, zone); got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%s begins at %v", day, got)
		}
	}
}
