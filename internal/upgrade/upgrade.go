// Package upgrade says what another OpenClaw release would make of an installation. It changes nothing.
package upgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configschema"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/openclaw/versions"
	"github.com/remit/remit/internal/sqlite"
)

// Rehearsal is the doctor's report, with what the target release adds to it.
type Rehearsal struct {
	doctor.Report
	Upgrade Effect `json:"upgrade"`
}

// Effect is what differs between two releases, for one installation.
type Effect struct {
	From      string    `json:"from"`
	To        string    `json:"to"`
	Direction Direction `json:"direction"`
	// FromAssumed is true when the state names no release, so that From only says whose rules were used.
	FromAssumed bool `json:"fromAssumed"`
	// OpensState is false when the target refuses a database or the config's writer. The findings say which.
	OpensState      bool         `json:"opensState"`
	RefusedConfig   []string     `json:"refusedConfig"`
	RetiredConfig   []string     `json:"retiredConfig"` // the target moves or drops these by itself
	Cards           []CardChange `json:"cards"`
	StaleContainers []string     `json:"staleContainers"`
	NeededBytes     int64        `json:"neededBytes"`
	NotSeen         []string     `json:"notSeen"`
}

// CardChange has the codes that deny a card, for operator.write.
type CardChange struct {
	CardID string   `json:"cardId"`
	Title  string   `json:"title"`
	Before []string `json:"before"`
	After  []string `json:"after"`
}

// Smooth reports whether the move needs nothing of the operator.
func (r Rehearsal) Smooth() bool {
	newlyDenied := func(c CardChange) bool { return len(c.Before) == 0 }
	return r.OK() && len(r.Upgrade.RefusedConfig) == 0 && !slices.ContainsFunc(r.Upgrade.Cards, newlyDenied)
}

// view is the installation as one release sees it.
type view struct {
	version  string
	guessed  bool // the release's rules stand in for those of the version
	assumed  bool // the state does not name the version
	release  release.Release
	written  versions.Written
	config   *configdoc.Error
	keys     configschema.KeyReview
	denials  [][]string // for each card
	unused   []string   // the containers that it would not use as they are
	noEngine bool
}

// Rehearse compares the state's own release with the target.
func Rehearse(ctx context.Context, where statedir.Location, target string) (r Rehearsal, err error) {
	if number, _ := release.Rank(strings.TrimPrefix(strings.TrimSpace(target), "v")); number == 0 {
		return r, fmt.Errorf("%q is no version of OpenClaw; give one such as %s", target, release.NewestVersion())
	}
	r.Report, err = doctor.Check(ctx, doctor.Options{
		StateDir: where.StateDir, Profile: where.Profile, Environ: where.Environ,
	})
	if err != nil {
		return r, err
	}
	state := statedir.State{Dir: r.Migration.StateDir}
	cards, err := openCards(ctx, state)
	if err != nil {
		return r, err
	}
	before, err := look(ctx, where, "", nil, cards)
	if err != nil {
		return r, err
	}
	after, err := look(ctx, where, target, &before, cards)
	if err != nil {
		return r, err
	}
	refusals := obstacles(state, before, after)
	r.Findings = slices.Insert(r.Findings, 0, refusals...)
	r.Upgrade = Effect{
		From: before.version, To: after.version, Direction: direction(before, after), FromAssumed: before.assumed,
		OpensState: len(refusals) == 0, NeededBytes: neededBytes(state),
		Cards: []CardChange{}, StaleContainers: []string{}, NotSeen: []string{},
	}
	r.Upgrade.reviewConfig(after)
	r.Upgrade.compare(cards, before, after)
	if r.Migration.Pending {
		r.Upgrade.NotSeen = append(r.Upgrade.NotSeen, "the verdicts of cards that are still to be migrated")
	}
	return r, nil
}

func (e *Effect) reviewConfig(after view) {
	var faults []*configdoc.Error
	if after.config != nil {
		faults = after.config.Faults()
	}
	e.RefusedConfig = briefly(faults, after.keys.Refused, after.keys.Stranded)
	e.RetiredConfig = briefly(after.keys.Retired)
	if len(after.keys.Unchecked) > 0 {
		e.NotSeen = append(e.NotSeen, "the keys of "+strings.Join(after.keys.Unchecked, ", ")+
			", whose plugins do not come with "+e.To)
	}
}

func briefly(faults ...[]*configdoc.Error) []string {
	lines := []string{}
	for _, fault := range slices.Concat(faults...) {
		lines = append(lines, fault.Brief())
	}
	return lines
}

func (e *Effect) compare(cards []board.WorkOrder, before, after view) {
	if after.guessed {
		e.NotSeen = append(e.NotSeen,
			"the keys, schemas and rules of "+e.To+" itself; the nearest known release's rules stand in")
	}
	if after.config != nil {
		e.NotSeen = append(e.NotSeen, "verdicts and containers, until the target accepts the config")
		return
	}
	for i, card := range cards {
		if !slices.Equal(before.denials[i], after.denials[i]) {
			e.Cards = append(e.Cards, CardChange{card.ID, card.Title, before.denials[i], after.denials[i]})
		}
	}
	for _, name := range after.unused {
		if !slices.Contains(before.unused, name) {
			e.StaleContainers = append(e.StaleContainers, name)
		}
	}
	if after.noEngine {
		e.NotSeen = append(e.NotSeen, "containers, since the engine did not answer")
	}
}

func openCards(ctx context.Context, state statedir.State) ([]board.WorkOrder, error) {
	db, err := sqlite.OpenToRead(ctx, state.Path(statedir.BoardDB))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer db.Close()
	return board.UnfinishedWorkOrders(ctx, db)
}

// look gives the view of the state's own release or, with that one as before, the view of another version.
func look(
	ctx context.Context, where statedir.Location, version string, before *view, cards []board.WorkOrder,
) (v view, err error) {
	inst, err := openclaw.Open(ctx, where, version)
	if err != nil {
		return v, err
	}
	defer inst.Close()
	v = view{
		version: cmp.Or(inst.UnknownRelease, inst.Release.Version), release: inst.Release,
		guessed: inst.UnknownRelease != "", assumed: inst.ReleaseAssumed, config: inst.ConfigErr,
	}
	if before != nil {
		v.keys = inst.ReviewKeys(before.release.Version)
	} else {
		v.written, err = inst.Written(ctx)
	}
	if err != nil {
		return v, err
	}
	caller, _ := facts.ParseCaller("operator.write")
	judge, err := gatekeeper.New(inst, gatekeeper.Options{Caller: caller})
	if err != nil {
		return v, err
	}
	defer judge.Close()
	v.denials = make([][]string, len(cards))
	err = judge.Cards(ctx, cards, func(i int, verdict gatekeeper.Verdict, err error) error {
		codes := []string{}
		for _, reason := range verdict.Decision.Reasons {
			codes = append(codes, reason.Code)
		}
		slices.Sort(codes)
		v.denials[i] = slices.Compact(codes)
		return err
	})
	if err != nil {
		return v, err
	}
	review, err := audit.Run(ctx, audit.Options{Location: where, OpenClawVersion: version})
	for finding := range audit.Singles(review.Findings) {
		if finding.Code == "container.stale" || finding.Code == "container.orphan" {
			v.unused = append(v.unused, cmp.Or(finding.Subject.Name, finding.Subject.ID))
		}
	}
	v.noEngine = !review.Evidence.EngineAnswered
	return v, err
}

// neededBytes allows, for each database, for a backup, for its rows in their new form, and for the journal of those.
func neededBytes(state statedir.State) (total int64) {
	paths := state.AgentDatabases()
	for _, name := range statedir.WritableDBs {
		paths = append(paths, state.Path(name), state.Path(name)+"-wal")
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			total += 3 * info.Size()
		}
	}
	return total + newSchemaBytes
}

// newSchemaBytes covers the empty tables and indexes that a release adds.
const newSchemaBytes = 16 << 20
