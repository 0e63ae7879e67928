package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/repair"
	"github.com/remit/remit/migrate"
)

// RepairReceipt says what [Repair] changed.
type RepairReceipt struct {
	// Backup is the folder that keeps every replaced value and removed row. It is empty if no database changed.
	Backup   string     `json:"backup,omitempty"`
	Repaired []Repaired `json:"repaired"`
}

// Repaired is one kind of damage that was mended.
type Repaired struct {
	Code   string   `json:"code"`
	Count  int      `json:"count"` // of rows, or of files
	First  []string `json:"first"` // names the first few of them
	Change string   `json:"change"`
}

// RepairCodes lists the codes of the findings that [Repair] mends.
func RepairCodes() []string { return repair.Codes() }

// Repair mends the findings with these codes, after a backup, and reports what is left. While a
// Gateway runs it fails with [migrate.ErrInUse]. A code with nothing to mend changes nothing.
func Repair(ctx context.Context, options Options, codes ...string) (Report, error) {
	if err := repair.CheckCodes(codes); err != nil {
		return Report{}, err
	}
	state, err := locate(options)
	if err != nil {
		return Report{}, err
	}
	if err := checkNothingPending(ctx, options, codes); err != nil {
		return Report{}, err
	}
	done, err := repair.Apply(ctx, state, codes)
	if err != nil {
		if len(done.Mended) > 0 {
			err = fmt.Errorf("%w\nSome of the repairs were done; %s shows what is left",
				err, state.Shell().Remit("doctor"))
		}
		return Report{}, err
	}
	receipt := &RepairReceipt{Backup: done.Backup, Repaired: []Repaired{}}
	for _, damage := range done.Mended {
		receipt.Repaired = append(receipt.Repaired, Repaired{
			damage.Kind.Code, damage.Rows.Count, damage.Rows.First, damage.Kind.Remedy,
		})
	}
	r, err := check(ctx, options, false)
	r.Repair = receipt
	return r, err
}

// checkNothingPending refuses a repair that removes rows for want of something that a migration may yet bring.
func checkNothingPending(ctx context.Context, options Options, codes []string) error {
	at := slices.IndexFunc(repair.Kinds, func(k repair.Kind) bool { return k.Absence && slices.Contains(codes, k.Code) })
	if at < 0 {
		return nil
	}
	plan, err := migrate.Plan(ctx, options)
	if err != nil || !plan.Pending {
		return err
	}
	return fmt.Errorf("run %s before the repair %s: legacy state may hold what is missing",
		locationOf(options).Shell().Remit("doctor --fix"), repair.Kinds[at].Code)
}
