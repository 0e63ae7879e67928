package board

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
)

// Diagnosis lists the cards that need attention, and counts their diagnostics.
type Diagnosis struct {
	Diagnostics []Diagnosed `json:"diagnostics"`
	Count       int         `json:"count"`
}

// Diagnosed is a card with what is amiss on it.
type Diagnosed struct {
	Card        *Card        `json:"card"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// symptom is a diagnostic with its condition on workboard_cards, in which ?1 is the present time.
type symptom struct {
	kind, severity, title, detail string
	actions                       []DiagnosticAction
	when                          string
}

const whileActive = "NOT coalesce(archived_at, 0) AND "

func symptoms() []symptom {
	open := DiagnosticAction{"open_session", "Look at the session"}
	reassign := DiagnosticAction{"reassign", "Give it to another agent"}
	return []symptom{{
		"stranded_ready", "warning", "Nobody has picked this card up",
		"It has an agent, and has not been touched for over an hour.",
		[]DiagnosticAction{{"claim", "Claim it"}},
		whileActive + "status IN ('backlog', 'todo', 'ready') AND agent_id != '' AND ?1 - updated_at > 60 * 60000",
	}, {
		"running_without_heartbeat", "error", "The worker has gone silent",
		"There has been no sign of it for over 20 minutes.",
		[]DiagnosticAction{open, reassign},
		whileActive +
			`status = 'running' AND ?1 - coalesce(iif(json_valid(claim_json), claim_json, NULL) ->> 'lastHeartbeatAt',
			execution_updated_at, updated_at) > 20 * 60000`,
	}, {
		"blocked_too_long", "warning", "Still blocked", "The card is blocked, and has not been touched for over 24 hours.",
		[]DiagnosticAction{{"unblock", "Unblock it"}},
		whileActive + "status = 'blocked' AND ?1 - updated_at > 24 * 60 * 60000",
	}, {
		"repeated_failures", "error", "The work keeps failing", "Two or more attempts in a row have failed.",
		[]DiagnosticAction{reassign},
		whileActive + "failure_count >= 2",
	}, {
		"missing_proof", "warning", "Nothing shows that the work was done",
		"The card is done, and has no proof, artifact or attachment.",
		[]DiagnosticAction{{"add_proof", "Record a proof"}},
		whileActive + `status = 'done' AND id NOT IN (SELECT card_id FROM workboard_card_proof
			UNION ALL SELECT card_id FROM workboard_card_artifacts UNION ALL SELECT card_id FROM workboard_card_attachments)`,
	}, {
		"orphaned_session", "warning", "The session is not tracked",
		"The card is running and names a session, but has no execution.",
		[]DiagnosticAction{open},
		whileActive + "status = 'running' AND session_key != '' AND coalesce(execution_id, '') = ''",
	}, {
		"archived_but_active", "warning", "Archived before it was done",
		"No dispatch will start this card. Unarchive it, or move it to done.",
		[]DiagnosticAction{},
		"archived_at != 0 AND status != 'done'",
	}}
}

// diagnose gives each card's diagnostics as of now, and a filter for the cards that have any.
func (tx *Tx) diagnose() (map[string][]Diagnostic, Filter, error) {
	all := symptoms()
	conditions := make([]string, len(all))
	for i, s := range all {
		conditions[i] = "coalesce(" + s.when + ", false)"
	}
	found := map[string][]Diagnostic{}
	var id string
	holds, cells := make([]bool, len(all)), []any{&id}
	for i := range holds {
		cells = append(cells, &holds[i])
	}
	query := "SELECT coalesce(id, ''), " + strings.Join(conditions, ", ") + " FROM workboard_cards WHERE " +
		strings.Join(conditions, " OR ")
	err := tx.each(query, []any{tx.Now}, func(rows *sql.Rows) error {
		err := rows.Scan(cells...)
		for i, s := range all {
			if holds[i] {
				found[id] = append(found[id], Diagnostic{
					Kind: s.kind, Severity: s.severity, Title: s.title, Detail: s.detail,
					FirstSeenAt: tx.Now, LastSeenAt: tx.Now, Count: 1, Actions: s.actions,
				})
			}
		}
		return err
	})
	return found, withIDs(slices.Collect(maps.Keys(found))), err
}

func (d *Diagnosis) add(card *Card, diagnostics []Diagnostic) {
	if len(diagnostics) > 0 {
		d.Diagnostics, d.Count = append(d.Diagnostics, Diagnosed{card, diagnostics}), d.Count+len(diagnostics)
	}
}

// Diagnostics finds what needs attention on all boards, and stores nothing.
func (tx *Tx) Diagnostics(struct{}) (result Diagnosis, err error) {
	found, filter, err := tx.diagnose()
	if err != nil {
		return result, err
	}
	cards, err := tx.Cards(filter)
	for _, card := range cards {
		result.add(card, found[card.ID])
	}
	return result, err
}

// RefreshDiagnostics stores the diagnostics on the unarchived cards, and drops those that no longer
// hold. Like any write, it restarts the checks that go by a card's age.
func (s Store) RefreshDiagnostics(ctx context.Context) (result Diagnosis, err error) {
	var found map[string][]Diagnostic
	var cards []*Card
	if err := s.Read(ctx, func(tx *Tx) (err error) {
		var filter Filter
		found, filter, err = tx.diagnose()
		if err != nil {
			return err
		}
		filter.Unarchived = true
		filter.Where += " OR id IN (SELECT card_id FROM workboard_card_diagnostics)"
		cards, err = tx.Cards(filter)
		return err
	}); err != nil {
		return result, err
	}
	err = s.ChangeEach(ctx, cards, func(tx *Tx, card *Card) error {
		diagnostics := found[card.ID]
		for _, earlier := range card.Metadata.Diagnostics {
			if at := slices.IndexFunc(diagnostics, func(d Diagnostic) bool { return d.Kind == earlier.Kind }); at >= 0 {
				diagnostics[at].FirstSeenAt, diagnostics[at].Count = earlier.FirstSeenAt, earlier.Count+1
			}
		}
		card, err := tx.Change(card, ChangeOptions{}, func(next *Card) error {
			next.Metadata.Diagnostics = slices.Clone(diagnostics)
			return nil
		})
		result.add(card, diagnostics)
		return err
	})
	return result, err
}
