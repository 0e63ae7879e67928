package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/repair"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

const saveAgain = `Review each path, then save the workspace again, which stamps the caller's authority on the card: ` +
	`openclaw gateway call workboard.cards.update --params '{"id":"CARD","patch":{"workspace":{"kind":"dir","path":"PATH"}}}' ` +
	`(keep the card's own kind and branch; an admin caller stamps unrestricted authority)`

// findDamage reads the board and the registries, but for a database that is already a problem.
func (r *Report) findDamage(ctx context.Context, state openclaw.State) error {
	for _, name := range []string{openclaw.BoardDB, openclaw.SharedDB} {
		if slices.ContainsFunc(r.Migration.Problems, func(p migrate.Problem) bool { return p.File == name }) {
			continue
		}
		err := r.scan(ctx, state, name)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			r.Findings = append(r.Findings, Finding{
				Code: "database.unchecked", Severity: Error,
				Message: fmt.Sprintf("%s could not be checked for damage: %v", name, err),
				Fix:     "Check the file with sqlite3's PRAGMA integrity_check, then run remit doctor again.",
			})
		}
	}
	return nil
}

func (r *Report) scan(ctx context.Context, state openclaw.State, name string) error {
	db, err := openclaw.ReadDB(ctx, state.Path(name))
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
			r.Findings = append(r.Findings, damageFinding(damage, "row"))
		}
	}
	if name != openclaw.BoardDB {
		return r.auditTasks(ctx, db)
	}
	cards, err := repair.Unauthorized(ctx, db)
	if cards.Count > 0 {
		r.Findings = append(r.Findings, Finding{
			Code: "authority.unknown", Severity: Warning, Fix: saveAgain,
			Message: fmt.Sprintf("%s with a host path and no stored authority: %s.", term.Count(cards.Count, "card"), cards),
		})
	}
	return err
}

func damageFinding(damage repair.Damage, noun string) Finding {
	kind := damage.Kind
	finding := Finding{
		Code: kind.Code, Severity: Warning, Fix: "remit doctor --repair " + kind.Code,
		Message: fmt.Sprintf("%s with %s: %s. The repair %s.", term.Count(damage.Rows.Count, noun), kind.Problem, damage.Rows, kind.Remedy),
	}
	if kind.Fatal {
		finding.Severity = Error
	}
	return finding
}
