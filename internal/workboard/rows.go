package workboard

import (
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

var cardColumns = strings.Fields(`id title status priority position created_at updated_at notes agent_id session_key run_id
	task_id source_url started_at completed_at execution_id execution_kind execution_engine execution_mode execution_status
	execution_model execution_session_key execution_run_id execution_started_at execution_updated_at automation_json
	claim_json stale_json template_id archived_at failure_count lifecycle_status_source_updated_at`)

func cardCells(c *Card, e *Execution) []any {
	m := &c.Metadata
	return []any{
		needed(&c.ID), needed(&c.Title), needed(&c.Status), needed(&c.Priority), (*fraction)(&c.Position),
		neededInt(&c.CreatedAt), neededInt(&c.UpdatedAt), optional(&c.Notes), optional(&c.AgentID), optional(&c.SessionKey), optional(&c.RunID),
		optional(&c.TaskID), optional(&c.SourceURL), optionalInt(&c.StartedAt), optionalInt(&c.CompletedAt),
		optional(&e.ID), optional(&e.Kind), optional(&e.Engine), optional(&e.Mode), optional(&e.Status),
		optional(&e.Model), optional(&e.SessionKey), optional(&e.RunID), optionalInt(&e.StartedAt), optionalInt(&e.UpdatedAt),
		asJSON(&m.Automation), asJSON(&m.Claim), asJSON(&m.Stale),
		optional(&m.TemplateID), optionalInt(&m.ArchivedAt), optionalInt(&m.FailureCount), optionalInt(&m.LifecycleAt),
	}
}

// childList is one of the tables that hold a card's lists.
type childList interface {
	name() string
	selection() string
	scan(rows *sql.Rows, cardOf func(id string) *Card) (cardID string, err error)
	save(tx *Tx, before, after *Card) error
}

type list[T any] struct {
	table, columns string // with a key of its own, that column comes first and is called id
	of             func(*Card) *[]T
	cells          func(*T) []any
}

var childLists = []childList{
	list[string]{"workboard_card_labels", "label",
		func(c *Card) *[]string { return &c.Labels }, func(s *string) []any { return []any{optional(s)} }},
	list[Event]{"workboard_card_events", "id, kind, at, from_status, to_status, session_key, run_id",
		func(c *Card) *[]Event { return &c.Events }, func(e *Event) []any {
			return []any{
				needed(&e.ID), needed(&e.Kind), neededInt(&e.At), optional(&e.FromStatus),
				optional(&e.ToStatus), optional(&e.SessionKey), optional(&e.RunID),
			}
		}},
	list[Attempt]{"workboard_card_attempts", "id, status, started_at, ended_at, engine, mode, model, session_key, run_id, error",
		func(c *Card) *[]Attempt { return &c.Metadata.Attempts }, func(a *Attempt) []any {
			return []any{
				needed(&a.ID), needed(&a.Status), neededInt(&a.StartedAt), optionalInt(&a.EndedAt), optional(&a.Engine),
				optional(&a.Mode), optional(&a.Model), optional(&a.SessionKey), optional(&a.RunID), optional(&a.Error),
			}
		}},
	list[Comment]{"workboard_card_comments", "id, body, created_at, updated_at",
		func(c *Card) *[]Comment { return &c.Metadata.Comments }, func(c *Comment) []any {
			return []any{needed(&c.ID), needed(&c.Body), neededInt(&c.CreatedAt), optionalInt(&c.UpdatedAt)}
		}},
	list[Link]{"workboard_card_links", "id, type, created_at, target_card_id, title, url",
		func(c *Card) *[]Link { return &c.Metadata.Links }, func(l *Link) []any {
			return []any{
				needed(&l.ID), needed(&l.Type), neededInt(&l.CreatedAt), optional(&l.TargetCardID),
				optional(&l.Title), optional(&l.URL),
			}
		}},
	list[Proof]{"workboard_card_proof", "id, status, created_at, label, command, url, note",
		func(c *Card) *[]Proof { return &c.Metadata.Proof }, func(p *Proof) []any {
			return []any{
				needed(&p.ID), needed(&p.Status), neededInt(&p.CreatedAt), optional(&p.Label),
				optional(&p.Command), optional(&p.URL), optional(&p.Note),
			}
		}},
	list[Artifact]{"workboard_card_artifacts", "id, created_at, label, url, path, mime_type",
		func(c *Card) *[]Artifact { return &c.Metadata.Artifacts }, func(a *Artifact) []any {
			return []any{
				needed(&a.ID), neededInt(&a.CreatedAt), optional(&a.Label), optional(&a.URL),
				optional(&a.Path), optional(&a.MimeType),
			}
		}},
	list[Attachment]{"workboard_card_attachments", "id, file_name, byte_size, created_at, mime_type, note",
		func(c *Card) *[]Attachment { return &c.Metadata.Attachments }, func(a *Attachment) []any {
			return []any{
				needed(&a.ID), needed(&a.FileName), neededInt(&a.ByteSize), neededInt(&a.CreatedAt),
				optional(&a.MimeType), optional(&a.Note),
			}
		}},
	list[WorkerLog]{"workboard_worker_logs", "id, level, message, created_at, session_key, run_id",
		func(c *Card) *[]WorkerLog { return &c.Metadata.WorkerLogs }, func(l *WorkerLog) []any {
			return []any{
				needed(&l.ID), needed(&l.Level), needed(&l.Message), neededInt(&l.CreatedAt),
				optional(&l.SessionKey), optional(&l.RunID),
			}
		}},
	list[Diagnostic]{"workboard_card_diagnostics", "kind, severity, title, detail, first_seen_at, last_seen_at, count, actions_json",
		func(c *Card) *[]Diagnostic { return &c.Metadata.Diagnostics }, func(d *Diagnostic) []any {
			if d.Actions == nil {
				d.Actions = []DiagnosticAction{} // the column is never NULL
			}
			return []any{
				needed(&d.Kind), needed(&d.Severity), needed(&d.Title), needed(&d.Detail),
				neededInt(&d.FirstSeenAt), neededInt(&d.LastSeenAt), neededInt(&d.Count), asJSON(&d.Actions),
			}
		}},
	list[Notification]{"workboard_card_notifications", "id, kind, message, created_at, sequence, session_key, run_id",
		func(c *Card) *[]Notification { return &c.Metadata.Notifications }, func(n *Notification) []any {
			return []any{
				needed(&n.ID), needed(&n.Kind), needed(&n.Message), neededInt(&n.CreatedAt),
				optionalInt(&n.Sequence), optional(&n.SessionKey), optional(&n.RunID),
			}
		}},
	protocolRow{},
}

func (l list[T]) name() string { return l.table }

func (l list[T]) selection() string {
	return "SELECT card_id, " + l.columns + " FROM " + l.table + " WHERE %s ORDER BY card_id, ordinal"
}

func (l list[T]) scan(rows *sql.Rows, cardOf func(string) *Card) (cardID string, err error) {
	var item T
	err = rows.Scan(append([]any{optional(&cardID)}, l.cells(&item)...)...)
	if card := cardOf(cardID); err == nil && card != nil {
		*l.of(card) = append(*l.of(card), item)
	}
	return cardID, err
}

// save changes a row with a key in place, so that columns which remit does not know keep their values.
func (l list[T]) save(tx *Tx, before, after *Card) error {
	was, items := *l.of(before), *l.of(after)
	if slices.EqualFunc(was, items, func(a, b T) bool { return reflect.DeepEqual(a, b) }) {
		return nil
	}
	columns := "card_id, ordinal, " + l.columns
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", l.table, columns, strings.Repeat(", ?", strings.Count(columns, ",")))
	drop, kept := "DELETE FROM "+l.table+" WHERE card_id = ?", []any{after.ID}
	if strings.HasPrefix(l.columns, "id,") {
		insert += fmt.Sprintf(" ON CONFLICT (id) DO UPDATE SET (%s) = (excluded.%s) WHERE card_id = excluded.card_id",
			columns, strings.ReplaceAll(columns, ", ", ", excluded."))
		drop += " AND id NOT IN (" + strings.TrimPrefix(strings.Repeat(", ?", len(items)), ", ") + ")"
		for i := range items {
			kept = append(kept, l.cells(&items[i])[0])
		}
	}
	if _, err := tx.exec(drop, kept...); err != nil {
		return err
	}
	for i := range items {
		written, err := tx.exec(insert, append([]any{after.ID, i}, l.cells(&items[i])...)...)
		if err != nil {
			return err
		}
		if written == 0 {
			return refuse("another card already has an entry with that id in %s", l.table)
		}
	}
	return nil
}

type protocolRow struct{}

func (protocolRow) name() string { return "workboard_worker_protocol" }

func (p protocolRow) selection() string {
	return "SELECT card_id, state, updated_at, detail FROM " + p.name() + " WHERE %s"
}

func (protocolRow) scan(rows *sql.Rows, cardOf func(string) *Card) (cardID string, err error) {
	var protocol WorkerProtocol
	err = rows.Scan(optional(&cardID), needed(&protocol.State), neededInt(&protocol.UpdatedAt), optional(&protocol.Detail))
	if card := cardOf(cardID); err == nil && card != nil {
		card.Metadata.WorkerProtocol = &protocol
	}
	return cardID, err
}

func (p protocolRow) save(tx *Tx, before, after *Card) (err error) {
	switch protocol := after.Metadata.WorkerProtocol; {
	case valueOf(protocol) == valueOf(before.Metadata.WorkerProtocol):
	case protocol == nil:
		_, err = tx.exec("DELETE FROM "+p.name()+" WHERE card_id = ?", after.ID)
	default:
		_, err = tx.exec("INSERT INTO "+p.name()+` (card_id, state, updated_at, detail) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT (card_id) DO UPDATE SET (state, updated_at, detail) = (?2, ?3, ?4)`,
			after.ID, needed(&protocol.State), protocol.UpdatedAt, optional(&protocol.Detail))
	}
	return err
}
