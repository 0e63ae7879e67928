package param

import (
	"testing"
	"time"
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
