package nextstep

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/migrate"
)

func TestEachExportHasAPlainNameOfItsOwn(t *testing.T) {
	for _, c := range []struct{ title, key, id, want string }{
		{"Fix the login", "a", "01", "held-fix-the-login-01.json"},
		{"Fix the login", "a", "02", "held-fix-the-login-02.json"},
		{"../../$(rm -rf ~); `x`\n", "a", "03", "held-rm-rf-x-03.json"},
		{"報告", "Key/1", "04", "held-key-1-04.json"},
		{"", "..", "../05", "held-05.json"},
		{strings.Repeat("long ", 60), "a", "06", "held-" + strings.Repeat("long-", 7) + "06.json"},
	} {
		step := ForHeld(shell.Shell{}, []migrate.HeldRecord{
			{Held: migrate.Held{Source: "workboard.cards", Key: c.key, Code: "invalid"}, Title: c.title, ID: c.id},
		}, "")[0]
		if step.ExportFile != c.want || !strings.HasSuffix(step.Command, " --export "+c.want) ||
			!strings.Contains(step.Otherwise, "--file "+c.want) {
			t.Errorf("%q: got %+v, want %s", c.title, step, c.want)
		}
	}
}

func TestAStepNamesOneRecordHoweverItWasAskedFor(t *testing.T) {
	record := func(key, id string) migrate.HeldRecord {
		return migrate.HeldRecord{Held: migrate.Held{Source: "cards", Key: key, Code: "conflict"}, ID: id}
	}
	one, twin := record("a@b", "01"), record("a@b", "12")
	for _, c := range []struct {
		listed       []migrate.HeldRecord
		prefix, want string
	}{
		{[]migrate.HeldRecord{one}, "", "cards/a@b"},
		{[]migrate.HeldRecord{one}, "cards/a@b", "cards/a@b"},
		{[]migrate.HeldRecord{one, twin}, "cards/a", "cards/a@b@01"},
		{[]migrate.HeldRecord{one}, "cards/a@b@0", "cards/a@b@01"},
		{[]migrate.HeldRecord{one}, "cards/a@b@01", "cards/a@b@01"},
	} {
		step := ForHeld(shell.Shell{}, c.listed, c.prefix)[0]
		if step.Name != c.want || step.Command != "remit doctor resolve "+c.want+" --keep current" {
			t.Errorf("%q: got %+v, want %s", c.prefix, step, c.want)
		}
	}
}
