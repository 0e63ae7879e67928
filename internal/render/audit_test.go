package render

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/remit/remit/internal/audit"
)

var auditFormats = []string{"text", "json", "sarif", "html"}

func formatted(t *testing.T, format string, r audit.Result) string {
	t.Helper()
	var out bytes.Buffer
	must(t, Audit(&out, format, r))
	return out.String()
}

func TestEveryFormatStatesItsEvidence(t *testing.T) {
	r := review(t, 10)
	for _, format := range auditFormats {
		out := formatted(t, format, r)
		for _, want := range []string{
			"build-7", "2026-03-01T09:30:00Z", "0.9.1", "2026.9.6", "/run/engine.sock", "28.5.2", "sha256:c0f1", "sha256:9011",
			"paths on paired nodes", "Runs the backups", "Its commands run on the host", "expired", "Lapsed exception",
		} {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

const expiredNote = "Its suppression expired after 2026-02-28. The reason for it was: Lapsed exception"

func TestEveryFormatSaysWhyAFindingIsBack(t *testing.T) {
	r := review(t, 10)
	for format, want := range map[string]string{
		"text":  "error: card.outside\n  " + expiredNote,
		"json":  `"expiredSuppression"`,
		"sarif": "Aim the card at a workspace. " + expiredNote,
		"html":  `<p class="expired">` + expiredNote,
	} {
		if strings.Count(formatted(t, format, r), want) != 1 {
			t.Errorf("%s does not have %q once", format, want)
		}
	}
}

func TestNoReportHidesOrReordersText(t *testing.T) {
	r := review(t, 1)
	r.Evidence.Host = "a\u202eb"
	r.Evidence.StateDir = "/s\u0085"
	r.Findings[0].Path = "/p\u009b\u2066"
	r.Access[0].Via = `"]-->x["<b>`
	for _, format := range []string{"text", "sarif", "html", "mermaid"} {
		out := formatted(t, format, r)
		if strings.ContainsAny(out, "\u202e\u0085\u009b\u2066") || format == "mermaid" && strings.Contains(out, "<b>") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}

func TestTextSaysACauseOnce(t *testing.T) {
	out := formatted(t, "text", review(t, 2000))
	if strings.Count(out, "Its stored root is no workspace.") != 1 || strings.Count(out, "\n") > 150 ||
		strings.ContainsAny(out, "\x1b\u202e") {
		t.Errorf("repeats itself, or steers the terminal:\n%s", out)
	}
	for _, want := range []string{
		"card.root (200)", "seen running  write  container sandbox-team-1", "stored as /mnt/link",
		"1 error, 200 warnings, 0 info; 1 suppressed",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("lacks %q:\n%s", want, out)
		}
	}
}

// validSARIF holds the very bytes written to the schema that go-sarif embeds, which refers to no
// other. The library's own Validate would check its re-encoding of them instead.
func validSARIF(t *testing.T, r audit.Result) *sarif.Report {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	must(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	must(t, err)
	schema := source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]
	out := formatted(t, "sarif", r)
	verdict, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(schema), gojsonschema.NewStringLoader(out))
	must(t, err)
	if !verdict.Valid() {
		t.Fatal(verdict.Errors())
	}
	log, err := sarif.FromString(out)
	must(t, err)
	return log
}

func TestSARIFIsValid(t *testing.T) {
	for _, r := range []audit.Result{review(t, 20), {}} {
		log := validSARIF(t, r)
		for i, result := range log.Runs[0].Results {
			f := r.Findings[i]
			if *log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID != f.Code ||
				(len(result.Suppressions) == 1) != (f.Suppression != nil) {
				t.Errorf("result %d does not match %+v", i, f)
			}
			if strings.Contains(*result.Message.Text, "[a](") {
				t.Errorf("a title became a link: %s", *result.Message.Text)
			}
		}
		if len(log.Runs[0].Results) != len(r.Findings) {
			t.Errorf("%d results for %d findings", len(log.Runs[0].Results), len(r.Findings))
		}
	}
}

func TestAReportIsABaseline(t *testing.T) {
	for _, format := range []string{"json", "sarif"} {
		file := filepath.Join(t.TempDir(), "baseline")
		must(t, os.WriteFile(file, []byte(formatted(t, format, review(t, 30))), 0o600))
		baseline, err := audit.ReadBaseline(file)
		must(t, err)

		now := review(t, 20)
		now.Findings[0].Message, now.Findings[0].Subject.Name = "Reworded.", "Renamed"
		now.Findings[1].Suppression = nil
		now.Findings[2].Severity = "error"
		now.Findings = append(now.Findings, now.Findings[3], now.Findings[3])
		now.Findings[5].Path = "/elsewhere"
		now.Triage(audit.Suppressions{}, baseline)
		var states []string
		for _, f := range now.Findings {
			states = append(states, f.BaselineState)
		}
		want := []string{"unchanged", "new", "updated", "unchanged", "new", "new"}
		if !slices.Equal(states, want) || now.Failing("warning") != 4 || now.Failing("error") != 1 ||
			now.Evidence.Baseline.Absent != 1 {
			t.Errorf("%s: states %v, want %v; baseline %+v", format, states, want, now.Evidence.Baseline)
		}
		if got := validSARIF(t, now).Runs[0].Results[2].BaselineState; got == nil || *got != "updated" {
			t.Errorf("%s: SARIF lacks the baseline state", format)
		}
	}
}

func BenchmarkAuditFormats(b *testing.B) {
	for _, cards := range []int{2000, 20000} {
		r := review(b, cards)
		for _, format := range auditFormats {
			b.Run(fmt.Sprint(format, "/", cards), func(b *testing.B) {
				for b.Loop() {
					must(b, Audit(io.Discard, format, r))
				}
			})
		}
	}
}
