package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// idsNamed is how many flows or tasks a finding names.
const idsNamed = 5

// auditTasks adds the errors of the task audit, as one finding "tasks.CODE" for each code and kind of record.
func (r *Report) auditTasks(ctx context.Context, db sqlite.Querier) error {
	registry, err := flows.ReadRegistry(ctx, db)
	if err != nil {
		return err
	}
	type group struct{ code, noun string }
	var order []group
	ids := map[group][]string{}
	for _, found := range registry.Audit(time.Now().UnixMilli(),
		flows.AuditFilter{Severity: flows.SeverityError}).Findings {
		g := group{found.Code, strings.TrimPrefix(found.Kind, "task_")}
		if ids[g] == nil {
			order = append(order, g)
		}
		ids[g] = append(ids[g], found.ID)
	}
	for _, g := range order {
		unknownValue := func(f policy.Finding) bool { return f.Code == g.noun+".unknown_value" }
		if g.code == flows.RestoreFailed && slices.ContainsFunc(r.Findings, unknownValue) {
			continue // that finding says the same, and has a repair
		}
		named := term.Some(ids[g], idsNamed)
		severity := policy.Warning // doctor keeps policy.Error for what stops OpenClaw, which a stale record does not
		if g.code == flows.RestoreFailed {
			severity = policy.Error
		}
		r.Findings = append(r.Findings, policy.Finding{
			Code: "tasks." + g.code, Severity: severity, Fix: r.shell.Remit("tasks audit --code", g.code),
			Message: fmt.Sprintf("%s with the audit error %s: %s.", term.Count(len(ids[g]), g.noun), g.code, named),
		})
	}
	return nil
}
