package control

import (
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/internal/flows"
)

// Maintenance is the answer of [Store.Maintain], in OpenClaw's shape.
type Maintenance struct {
	Mode        string             `json:"mode"` // preview or apply
	Counts      Counts             `json:"maintenance"`
	Tasks       flows.TaskSummary  `json:"tasks"`
	AuditBefore flows.AuditSummary `json:"auditBefore"`
	AuditAfter  flows.AuditSummary `json:"auditAfter"`
	Damage      []flows.Damage     `json:"damage,omitzero"`

	// Interrupted names, in a preview, the flows whose cancel remit began and would take up again.
	Interrupted []string `json:"interruptedCancels,omitzero"`
	// Left holds those that it took up and could not finish.
	Left []Left `json:"left,omitzero"`
	// Code and Message say what a running Gateway kept from being applied.
	Code    string `json:"code,omitzero"`
	Message string `json:"message,omitzero"`
}

// Counts is what maintenance did, or would do.
type Counts struct {
	Tasks struct {
		CleanupStamped int `json:"cleanupStamped"`
		Pruned         int `json:"pruned"`
	} `json:"tasks"`
	TaskFlows flows.FlowCounts `json:"taskFlows"`
}

// Maintain finishes cancels, reconciles mirrored flows and prunes what is long over, or only says
// that it would. Beside a Gateway it finishes any cancel, and does the rest to remit's own rows.
func (s Store) Maintain(ctx context.Context, apply bool) (Maintenance, error) {
	registry, err := s.Registry(ctx)
	if err != nil {
		return Maintenance{}, err
	}
	report := Maintenance{Mode: "preview", Damage: registry.Damage}
	report.AuditBefore = s.auditSummary(registry)
	report.AuditAfter = report.AuditBefore
	interrupted, err := s.interruptedCancels(ctx)
	if err != nil {
		return report, err
	}
	if apply {
		if err := s.applyMaintenance(ctx, &report, interrupted); err != nil {
			return report, err
		}
		registry, err = s.Registry(ctx)
		if err != nil {
			return report, err
		}
		report.Mode, report.AuditAfter = "apply", s.auditSummary(registry)
	} else {
		report.Counts, report.Interrupted = planSweep(registry, s.Now()).counts(), interrupted
	}
	report.Tasks = flows.Summarize(registry.Tasks)
	return report, nil
}

func (s Store) auditSummary(registry *flows.Registry) flows.AuditSummary {
	return registry.Audit(s.Now(), flows.AuditFilter{Limit: 1}).Summary.AuditSummary
}

func (s Store) applyMaintenance(ctx context.Context, report *Maintenance, interrupted []string) (err error) {
	if s.Agent != "" {
		return errors.New("maintenance covers every agent's flows, so only an operator may apply it")
	}
	report.Left, err = s.settleAll(ctx, interrupted)
	if err != nil {
		return err
	}
	return s.write(ctx, func(t *tx) error {
		registry, err := flows.ReadRegistry(t.ctx, t.conn)
		if err != nil {
			return err
		}
		whole := planSweep(registry, t.now)
		allowed, err := t.allowed(whole)
		if err != nil {
			return err
		}
		if held := whole.size() - allowed.size(); held > 0 {
			report.Code, report.Message = codeGatewayRunning, fmt.Sprintf("%s, and keeps in memory what remit did not "+
				"create, so %d of %d changes "+
				"were not made. Leave them to its own sweep, which runs every minute, or stop the Gateway first", t.beside.sign,
				held, whole.size())
		}
		report.Counts = allowed.counts()
		report.Counts.TaskFlows.Reconciled += len(interrupted) - len(report.Left)
		return t.sweep(allowed)
	})
}
