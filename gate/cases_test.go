package gate_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
	"github.com/remit/remit/policy"
)

func options(b gatecase.Built, engine string) gate.Options {
	return gate.Options{As: b.Caller, Environ: b.Environ(engine), WorkDir: b.Root}
}

func decide(t *testing.T, b gatecase.Built) gate.Decision {
	t.Helper()
	report, err := gate.Check(t.Context(), options(b, testenv.Engine(t)), b.Card.ID)
	if err != nil {
		t.Fatal(err)
	}
	return report.Decisions[0]
}

func codes(reasons []policy.Reason) []string {
	var all []string
	for _, reason := range reasons {
		all = append(all, reason.Code)
	}
	return all
}

func wantCodes(t *testing.T, b gatecase.Built, want ...string) gate.Decision {
	t.Helper()
	got := decide(t, b)
	if !slices.Equal(codes(got.Reasons), want) || got.Allow != (len(want) == 0) {
		t.Errorf("allow is %t with %+v, want %v", got.Allow, got.Reasons, want)
	}
	return got
}

func wantExpected(t *testing.T, b gatecase.Built) {
	t.Helper()
	got, want := decide(t, b), b.Expect
	if got.Allow != want.Allow || got.Allow != (len(got.Reasons) == 0) ||
		!want.Allow && !slices.Contains(codes(got.Reasons), want.Code) {
		t.Fatalf("allow is %t with %+v, want %t %s", got.Allow, got.Reasons, want.Allow, want.Code)
	}
	if want.Warning != "" && !slices.Contains(codes(got.Warnings), want.Warning) {
		t.Errorf("warnings %+v lack %s", got.Warnings, want.Warning)
	}
	if slices.Contains(codes(got.Warnings), want.NoWarning) {
		t.Errorf("warnings %+v hold %s", got.Warnings, want.NoWarning)
	}
	if want.Authority == nil {
		return
	}
	if authority, _ := json.Marshal(got.Authority); string(authority) != string(want.Authority) || got.Cwd != want.Cwd {
		t.Errorf("authority %s in %q, want %s in %q", authority, got.Cwd, want.Authority, want.Cwd)
	}
}

func TestRecordedVerdicts(t *testing.T) {
	for _, c := range gatecase.Load(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			wantExpected(t, c.Build(t))
		})
	}
}

func sound(t *testing.T) gatecase.Case { return gatecase.Load(t)[0] }
