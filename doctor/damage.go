package doctor

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/repair"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
	"github.com/remit/remit/policy"
)

// findDamage reads the board and the registries, but for a database that is already a problem.
func (r *Report) findDamage(ctx context.Context, state statedir.State) error {
	for _, name := range []string{statedir.BoardDB, statedir.SharedDB} {
		if slices.ContainsFunc(r.Migration.Problems, func(p migrate.Problem) bool { return p.File == name }) {
			continue
		}
		if finding, empty := emptyDatabase(state, name); empty {
			r.Findings = append(r.Findings, finding)
			continue
		}
		err := r.scan(ctx, state, name)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			r.Findings = append(r.Findings, policy.Finding{
				Code: "database.unchecked", Severity: policy.Error,
				Message: fmt.Sprintf("%s could not be checked for damage: %v", name, err),
				Fix: "Check the file with sqlite3's PRAGMA integrity_check, then run " +
					r.shell.Remit("doctor") + " again.",
			})
		}
	}
	return nil
}

func emptyDatabase(state statedir.State, name string) (policy.Finding, bool) {
	if info, err := os.Stat(state.Path(name)); err != nil || info.Size() > 0 {
		return policy.Finding{}, false
	}
	finding := policy.Finding{
		Code: "database.empty", Severity: policy.Error,
		Message: name + " was found with 0 bytes, so whatever it held is gone. remit has no backup of it.",
		Fix:     "Stop the Gateway, and put back a copy of your own. If it never held anything, delete the file.",
	}
	all, _ := backup.List(state) // without them the finding still stands
	for _, b := range all {
		for _, file := range b.Files {
			if b.Problem == nil && file.Path == name && (file.Copy != "" || b.Action == "fix") {
				finding.Message = fmt.Sprintf(
					"%s was found with 0 bytes, so whatever it held is gone. The newest backup that can bring records back is %s.",
					name, b.ID,
				)
				finding.Fix = "Stop the Gateway, move the empty file away, and see the plan: " +
					state.Shell().Remit("doctor restore", b.ID)
			}
		}
	}
	return finding, true
}

// refilled warns of the databases that have 0 bytes now, and that a migration is about to fill.
func refilled(state statedir.State) (findings []policy.Finding) {
	for _, name := range []string{statedir.BoardDB, statedir.SharedDB} {
		if finding, empty := emptyDatabase(state, name); empty {
			finding.Severity = policy.Warning
			finding.Fix = "Nothing, if a migration was cut off there. Otherwise look for the missing records in a backup."
			findings = append(findings, finding)
		}
	}
	return findings
}

func (r *Report) scan(ctx context.Context, state statedir.State, name string) error {
	db, err := sqlite.OpenToRead(ctx, state.Path(name))
	if err != nil {
		return err
	}
	defer db.Close()
	found, err := repair.Scan(ctx, db, name)
	if err != nil {
		return err
	}
	for _, damage := range found {
		if !damage.Kind.Absence || !r.Migration.Pending {
			r.Findings = append(r.Findings, r.damageFinding(damage, "row"))
		}
	}
	if name != statedir.BoardDB {
		return r.auditTasks(ctx, db)
	}
	return r.findUnauthorized(ctx, db)
}

func (r *Report) findUnauthorized(ctx context.Context, db *sql.DB) error {
	cards, err := repair.Unauthorized(ctx, db)
	if cards.Count > 0 {
		r.Findings = append(r.Findings, policy.Finding{
			Code: "authority.unknown", Severity: policy.Warning,
			Fix:     r.shell.Remit("workboard narrow --code authority.unknown"),
			Message: fmt.Sprintf("%s with a host path and no stored authority: %s.", term.Count(cards.Count, "card"), cards),
		})
	}
	return err
}

func (r *Report) damageFinding(damage repair.Damage, noun string) policy.Finding {
	kind := damage.Kind
	finding := policy.Finding{
		Code: kind.Code, Severity: policy.Warning, Fix: r.shell.Remit("doctor --repair", kind.Code),
		Message: fmt.Sprintf("%s with %s: %s. The repair %s.",
			term.Count(damage.Rows.Count, noun), kind.Problem, damage.Rows, kind.Remedy),
	}
	if kind.Fatal {
		finding.Severity = policy.Error
	}
	return finding
}
