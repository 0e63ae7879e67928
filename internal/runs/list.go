package runs

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/record"
)

// Listing is the result of [List].
type Listing struct {
	Runs    []record.Run `json:"runs"` // newest first
	More    bool         `json:"more"` // the limit left some out
	Damaged int          `json:"damaged"`
	// WithoutCard counts, for each agent, the calls of its other sessions. Their files are not compared.
	WithoutCard []record.Tally `json:"withoutCard"`
}

// Filter picks runs. Its zero value picks all.
type Filter struct {
	Card  string // a prefix of the card's id
	Limit int    // the newest so many, and any older one with a finding
}

// List reads the record, and looks at the folders of the runs that have not ended. It changes nothing.
func List(ctx context.Context, state statedir.State, filter Filter) (Listing, error) {
	files, damaged, err := record.Runs(state)
	listing := Listing{Runs: []record.Run{}, Damaged: damaged, WithoutCard: []record.Tally{}}
	for _, file := range files {
		if !strings.HasPrefix(strings.ToLower(file.Run.CardID), strings.ToLower(filter.Card)) {
			continue
		}
		if file.Unfinished() {
			CompareOld(ctx, state, &file)
		}
		run := file.Run
		run.Findings = Standing(ctx, file)
		if filter.Limit > 0 && len(listing.Runs) >= filter.Limit && len(run.Findings) == 0 {
			listing.More = true
			continue
		}
		// Lists are never null.
		run.Changed, run.Findings = append([]record.Change{}, run.Changed...), append([]record.Planted{}, run.Findings...)
		run.Uncertain = append([]string{}, run.Uncertain...)
		listing.Runs = append(listing.Runs, run)
	}
	return listing, cmp.Or(err, listing.addTallies(state, filter), ctx.Err())
}

func (l *Listing) addTallies(state statedir.State, filter Filter) error {
	if filter.Card != "" {
		return nil
	}
	tallies, err := record.Tallies(state)
	if errors.Is(err, store.ErrDamaged) {
		l.Damaged++
		return nil
	}
	l.WithoutCard = append(l.WithoutCard, tallies...)
	return err
}

// Open counts the findings that no suppression covers.
func (l Listing) Open() (n int) {
	for _, run := range l.Runs {
		for _, found := range run.Findings {
			if found.Suppressed == "" {
				n++
			}
		}
	}
	return n
}
