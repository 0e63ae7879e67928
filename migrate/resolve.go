package migrate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
)

// Choice is what becomes of a held record.
type Choice string

// The choices.
const (
	KeepCurrent Choice = "keep_current" // the record in use stays
	KeepLegacy  Choice = "keep_legacy"  // the held record, or its correction, replaces any in use
	Retry       Choice = "retry"        // a correction is migrated; it replaces a record only to settle a conflict
	SetAside    Choice = "set_aside"    // the held record is not migrated
)

// Resolution is the receipt of [Resolve].
type Resolution struct {
	Source string `json:"source"`
	Key    string `json:"key"`
	Choice Choice `json:"choice"`
	// Narrowed is true if the card's stored authority was changed so that it would not widen.
	Narrowed bool `json:"narrowed"`
	// Backup is the absolute path of the backup's folder. It holds secrets.
	Backup string `json:"backup"`
}

// Resolve settles the held record with a name from [ListHeld], after a backup and in one
// transaction. Corrected, if not nil, is a file's content that stands in for the held record.
// The side that loses is kept, and a card's stored authority never widens.
func Resolve(
	ctx context.Context, options Options, name string, choice Choice, corrected []byte,
) (_ Resolution, err error) {
	state, err := options.locate()
	if err != nil {
		return Resolution{}, err
	}
	// A mistyped name takes no lock.
	if _, err := HeldOriginal(ctx, options, name); err != nil {
		return Resolution{}, err
	}
	session, err := exclusive.Begin(ctx, state)
	if err != nil {
		return Resolution{}, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	conn, err := session.Open(ctx, databaseOf(name))
	if err != nil {
		return Resolution{}, err
	}
	s := &settlement{home: &home{conn, sqlite.NewFinder(conn)}, choice: choice, corrected: corrected, now: time.Now()}
	defer s.finder.Close()
	s.kept, err = s.findHeld(ctx, options.location().Shell(), name)
	if err != nil {
		return Resolution{}, err
	}
	if err := s.prepare(ctx); err != nil {
		return Resolution{}, err
	}
	folder, err := backup.Take(ctx, state, "resolve", s.now, []backup.Database{
		{Path: databaseOf(name), Tables: s.tables(), Conn: conn},
	})
	if err != nil {
		return Resolution{}, fmt.Errorf("could not back up: %w", err)
	}
	return Resolution{s.kept.Source, s.kept.Key, choice, s.narrowed, folder}, s.write(ctx)
}

// settlement is one resolution on its way.
type settlement struct {
	*home
	kept      *keptRecord
	choice    Choice
	corrected []byte
	now       time.Time

	rows      []sqlite.Row // to be written; none if the held record loses
	narrowed  bool
	displaced map[string][]map[string]any // by table, the rows that made way
}

// prepare decides what to write, and refuses before anything has changed.
func (s *settlement) prepare(ctx context.Context) error {
	switch given := s.corrected != nil; {
	case s.choice == SetAside && !given:
		return nil
	case s.choice == KeepCurrent && !given:
		in := homes[s.kept.Source]
		current, err := s.finder.Find(ctx, in, in.Columns[0].Name, s.kept.Key)
		if err == nil && len(current) == 0 {
			return errors.New("no record with that id is in use, so there is none to keep; --set-aside leaves the held one out")
		}
		return err
	case s.choice == KeepLegacy, s.choice == Retry && given:
		return s.prepareRows(ctx)
	}
	return errors.New("choose one of --keep current, --keep legacy, --file FILE and --set-aside")
}

func (s *settlement) decodeRows(ctx context.Context) (err error) {
	text := s.kept.original
	if s.corrected != nil {
		text, err = asStored(s.kept.Source, s.corrected)
		if err != nil {
			return err
		}
	}
	s.rows, err = s.decode(ctx, s.kept, text)
	if err != nil {
		return err
	}
	return s.checkParent(ctx)
}

func (s *settlement) prepareRows(ctx context.Context) (err error) {
	subject := "the held record"
	var limits [][]byte
	if s.corrected != nil {
		subject, limits = "the file", [][]byte{s.kept.original}
	}
	err = s.decodeRows(ctx)
	if why := new(flaw); errors.As(err, &why) {
		return fmt.Errorf("%s cannot be migrated: %w\nNothing has changed. Correct that, and try again with --file",
			subject, err)
	} else if err != nil {
		return err
	}
	main := s.rows[0]
	current, err := s.inUse(ctx, main)
	current = rowsIn(current, main.Table)
	if err != nil {
		return err
	}
	if len(current) > 0 && s.choice == Retry && s.kept.Code != "conflict" {
		return errors.New("a record with that id is in use; add --keep legacy to replace it")
	}
	if main.Table == board.CardsTable {
		for _, card := range current {
			limits = append(limits, fmt.Appendf(nil, "%s", card.Values[card.Table.Index("automation_json")]))
		}
		s.narrowed, err = limitAuthority(ctx, main, limits...)
	}
	return err
}

func (s *settlement) checkParent(ctx context.Context) error {
	main := s.rows[0]
	parent, key, missing := flows.TasksTable, "task_id", "its task is not there; resolve the task first"
	if main.Table == board.BlobsTable {
		parent, key = board.AttachmentsChild.Table, "id"
		missing = "no card lists this attachment; resolve its card first, or use --set-aside"
	} else if main.Table != flows.DeliveryTable {
		return nil
	}
	found, err := s.finder.Find(ctx, parent, key, main.Text(main.Table.Columns[0].Name))
	if err == nil && len(found) == 0 {
		return errors.New(missing)
	}
	return err
}

// tables names those that the settlement may change. A restore takes a card with its parts.
func (s *settlement) tables() []string {
	names := []string{heldTable.Name, resolvedTable}
	if len(s.rows) > 0 || s.kept.Source == attachmentsSource {
		names = append(names, homes[s.kept.Source].Name)
	}
	return names
}
