package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/record"
)

// Listing is the result of [List].
type Listing struct {
	Runs    []Listed `json:"runs"` // newest first
	More    bool     `json:"more"` // the limit left some out
	Damaged int      `json:"damaged"`
	// WithoutCard counts, for each agent, the calls of its sessions that have no card, whether or not they left a run.
	WithoutCard []record.Tally `json:"withoutCard"`
	// Path is the one that was asked about, as the record would spell it.
	Path string `json:"path,omitempty"`
	// Unwatched has the runs with no change recorded at that path, which could have made one unseen.
	Unwatched []Unwatched `json:"unwatched"`
	// MoreUnwatched counts those that the limit left out.
	MoreUnwatched int `json:"moreUnwatched,omitzero"`
	// Others has the runs that the listed ones name.
	Others []Mention `json:"others"`
}

// Mention tells a run from the others.
type Mention struct {
	ID         string    `json:"id"`
	RunID      string    `json:"runId"`
	Agent      string    `json:"agent"`
	SessionKey string    `json:"sessionKey"`
	CardID     string    `json:"cardId"`
	StartedAt  time.Time `json:"startedAt"`
}

func mention(run record.Run) Mention {
	return Mention{run.ID, run.ShownID(), run.Agent, run.SessionKey, run.CardID, run.StartedAt}
}

// Filter picks runs. Its zero value picks all.
type Filter struct {
	Card  string    // a prefix of the card's id
	Run   string    // as for [Book.Find]
	Agent string    // in any letter case
	Path  string    // a file or a folder, as a user types it
	Since time.Time // those that had not ended by then
	Limit int       // the newest so many of those, and any older one with a finding
}

// admits asks nothing that takes work.
func (f Filter) admits(file record.RunFile) bool {
	return hasPrefixFolded(file.Run.CardID, f.Card) && f.admitsAgent(file.Run.Agent) &&
		(f.Since.IsZero() || !lastActive(file).Before(f.Since))
}

func (f Filter) admitsAgent(agent string) bool {
	return f.Agent == "" || strings.EqualFold(strings.TrimSpace(f.Agent), agent)
}

// lastActive is the last moment at which a run, or a process that it left, could write.
func lastActive(file record.RunFile) time.Time {
	times := []time.Time{file.Run.StartedAt, file.Run.EndedAt}
	if file.Unfinished() {
		times = append(times, time.Now())
	}
	for _, span := range file.Spans {
		times = append(times, span.Until)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// List reads the record, and looks at the folders of the runs that have not ended. It changes nothing.
func List(ctx context.Context, state statedir.State, filter Filter) (Listing, error) {
	listing := Listing{Runs: []Listed{}, WithoutCard: []record.Tally{}, Unwatched: []Unwatched{}, Others: []Mention{}}
	book, err := OpenBook(ctx, state)
	if err != nil {
		return listing, err
	}
	defer book.Close()
	listing.Damaged = book.Damaged
	if err := listing.addRuns(ctx, book, filter); err != nil {
		return listing, err
	}
	listing.addOthers(book)
	return listing, cmp.Or(listing.addTallies(state, filter), ctx.Err())
}

func (l *Listing) addRuns(ctx context.Context, book *Book, filter Filter) (err error) {
	files := book.Files
	if filter.Run != "" {
		only, err := book.Find(filter.Run)
		if err != nil {
			return err
		}
		files = []record.RunFile{only}
	}
	var asked *pathQuestion
	if filter.Path != "" {
		asked, err = askAbout(ctx, book, filter.Path)
		if err != nil {
			return err
		}
		l.Path = asked.places[0]
	}
	undos := undosOf(book.Files)
	for _, file := range files {
		if !filter.admits(file) {
			continue
		}
		file = book.Present(ctx, file)
		undone := undos[file.Run.ID]
		run := Listed{Run: file.Run, UndoneBy: undone.by, UndonePartly: undone.partly}
		if asked != nil {
			if err := asked.putFirst(ctx, file, &run); err != nil {
				return err
			}
			if run.Matched == 0 {
				l.addUnwatched(file.Run, asked.whyUnseen(ctx, file), filter.Limit)
				continue
			}
		}
		run.Findings = Standing(ctx, file)
		switch {
		case filter.Run == "" && isIdleTurn(file):
		case filter.Limit > 0 && len(l.Runs) >= filter.Limit && len(run.Findings) == 0:
			l.More = true
		default:
			if err := run.complete(ctx, book, file); err != nil {
				return err
			}
			l.Runs = append(l.Runs, run)
		}
	}
	return nil
}

// isIdleTurn is true of a turn that will leave no run if it goes on as it has.
func isIdleTurn(file record.RunFile) bool {
	run := file.Run
	return file.Unfinished() && run.CardID == "" && !writesAnywhere(run) &&
		len(run.Changed)+len(run.Commits)+len(run.Branches)+len(run.Findings) == 0
}

func writesAnywhere(run record.Run) bool { return slices.Contains(run.Bounds.Write, "/") }

func (l *Listing) addUnwatched(run record.Run, why string, limit int) {
	switch {
	case why == "":
	case limit > 0 && len(l.Unwatched) >= limit:
		l.MoreUnwatched++
	default:
		l.Unwatched = append(l.Unwatched, Unwatched{mention(run), why})
	}
}

func (l *Listing) addOthers(book *Book) {
	named := map[string]bool{}
	name := func(ids ...string) {
		for _, id := range ids {
			named[id] = id != ""
		}
	}
	for _, run := range l.Runs {
		name(run.Undoes)
		name(run.UndoneBy...)
		for _, change := range run.Changed {
			name(change.Also...)
		}
		for _, branch := range run.Branches {
			name(branch.Also...)
		}
	}
	for _, file := range book.Files {
		if named[file.Run.ID] || named[file.Run.RunID] {
			l.Others = append(l.Others, mention(file.Run))
		}
	}
}

func (l *Listing) addTallies(state statedir.State, filter Filter) error {
	if filter.Card != "" || filter.Run != "" || filter.Path != "" {
		return nil
	}
	tallies, err := record.Tallies(state)
	if errors.Is(err, store.ErrDamaged) {
		l.Damaged++
		return nil
	}
	for _, tally := range tallies {
		if filter.admitsAgent(tally.Agent) && !tally.Last.Before(filter.Since) {
			l.WithoutCard = append(l.WithoutCard, tally)
		}
	}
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

// All gives every run as it stands, newest first, with the findings that are still there.
func All(ctx context.Context, state statedir.State) ([]record.Run, error) {
	book, err := OpenBook(ctx, state)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	all := make([]record.Run, len(book.Files))
	for i, file := range book.Files {
		file = book.Present(ctx, file)
		all[i] = file.Run
		all[i].Findings = Standing(ctx, file)
	}
	return all, ctx.Err()
}
