package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A prompt has only the newest items of each list.
const (
	shownComments = 12
	shownEntries  = 8
)

// WorkerContext tells a worker, in Markdown, what it should know about a card.
func (tx *Tx) WorkerContext(card *Card) (string, error) {
	board, boardErr := tx.boardSettings(card.Board())
	parents, parentsErr := tx.doneParents(card)
	earlier, earlierErr := tx.earlierWork(card)
	amiss, amissErr := tx.symptomsOf(card)
	if err := cmp.Or(boardErr, parentsErr, earlierErr, amissErr); err != nil {
		return "", err
	}
	var b briefing
	m := card.Metadata
	b.section("# Card "+card.ID, facts("Title", card.Title, "Status", card.Status, "Priority", card.Priority,
		"Board", card.Board(), "Agent", cmp.Or(card.AgentID, "unassigned")))
	if card.Notes != "" {
		b.section("## Notes", []string{card.Notes})
	}
	b.section("## Attempts",
		items(m.Attempts, shownEntries, func(a Attempt) []string { return []string{a.Status, a.Model, a.Error} }))
	b.section("## Comments", items(m.Comments, shownComments, func(c Comment) []string { return []string{c.Body} }))
	b.section("## Proof", items(m.Proof, shownEntries, func(p Proof) []string {
		return []string{p.Status, cmp.Or(p.Label, p.Command, p.URL, p.Note)}
	}))
	b.section("## Artifacts",
		items(m.Artifacts, shownEntries, func(a Artifact) []string { return []string{a.Label, a.URL, a.Path} }))
	b.section("## Attachments", items(m.Attachments, shownEntries, func(a Attachment) []string {
		return []string{a.ID, a.FileName, fmt.Sprint(a.ByteSize, " bytes"), a.MimeType, a.Note}
	}))
	protocol := valueOf(m.WorkerProtocol)
	b.section("## Worker protocol", facts("State", protocol.State, "Detail", protocol.Detail))
	b.section("## Worker log",
		items(m.WorkerLogs, shownEntries, func(l WorkerLog) []string { return []string{l.Level, l.Message} }))
	b.section("## Links", items(m.Links, shownEntries, func(l Link) []string {
		return []string{l.Type, l.Title, cmp.Or(l.URL, l.TargetCardID)}
	}))
	b.section("## Results of parents", items(parents, 6, (*Card).outcome))
	b.section("## This agent's latest finished cards", items(earlier, 5, (*Card).outcome))
	workspace := valueOf(m.Automation.Workspace)
	b.section("## Automation", facts("Tenant", m.Automation.Tenant, "Skills", strings.Join(m.Automation.Skills, ", "),
		"Workspace", workspace.Kind+" "+workspace.Path, "Branch", workspace.Branch, "Summary", m.Automation.Summary))
	b.section("## The board's orchestration", board.Orchestration.facts())
	b.section("## Diagnostics", items(amiss, 12, func(s symptom) []string { return []string{s.severity, s.title} }))
	return strings.TrimSpace(b.String()), nil
}

func (tx *Tx) doneParents(card *Card) ([]*Card, error) {
	ids := card.Parents()
	if len(ids) == 0 {
		return nil, nil
	}
	filter := withIDs(ids)
	filter.Statuses = []string{"done"}
	parents, err := tx.Cards(filter)
	slices.SortFunc(parents, func(a, b *Card) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return parents, err
}

// earlierWork gives the last five cards that the card's agent finished on its board, newest first.
func (tx *Tx) earlierWork(card *Card) ([]*Card, error) {
	if card.AgentID == "" {
		return nil, nil
	}
	where, args := Filter{
		Board: card.Board(), Agent: card.AgentID, Statuses: []string{"done"}, Where: "id != ?", Args: []any{card.ID},
	}.sql()
	latest := "id IN (SELECT id FROM workboard_cards WHERE " + where + " ORDER BY updated_at DESC, id LIMIT 5)"
	cards, err := tx.Cards(Filter{Where: latest, Args: args})
	slices.SortStableFunc(cards, func(a, b *Card) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return cards, err
}

func (tx *Tx) symptomsOf(card *Card) (found []symptom, err error) {
	for _, s := range symptoms() {
		var shows bool
		query := "SELECT coalesce(" + s.when + ", false) FROM workboard_cards WHERE id = ?2"
		if err := tx.conn.QueryRowContext(tx.ctx, query, tx.Now, card.ID).Scan(&shows); err != nil {
			return nil, err
		}
		if shows {
			found = append(found, s)
		}
	}
	return found, nil
}

// outcome takes the summary, else the last comment, else the last note on a proof.
func (c *Card) outcome() []string {
	result := c.Metadata.Automation.Summary
	for _, comment := range slices.Backward(c.Metadata.Comments) {
		result = cmp.Or(result, comment.Body)
	}
	for _, proof := range slices.Backward(c.Metadata.Proof) {
		result = cmp.Or(result, proof.Note)
	}
	return []string{c.ID, c.Title, result}
}

func (o Orchestration) facts() []string {
	if o.IsZero() {
		return nil
	}
	var perDispatch string
	if o.AutoDecomposePerDispatch != 0 {
		perDispatch = fmt.Sprint(o.AutoDecomposePerDispatch)
	}
	return facts("Triage cards are marked for decomposing", fmt.Sprint(o.decomposes()),
		"Most cards marked per dispatch", perDispatch,
		"Default assignee", o.DefaultAssignee, "Orchestrator profile", o.OrchestratorProfile)
}

type briefing struct{ strings.Builder }

func (b *briefing) section(heading string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(b, "%s\n\n%s\n\n", heading, strings.Join(lines, "\n"))
	}
}

// facts lists pairs of a name and a value, but for blank values.
func facts(pairs ...string) (lines []string) {
	for pair := range slices.Chunk(pairs, 2) {
		if value := oneLine(pair[1]); value != "" {
			lines = append(lines, "- "+pair[0]+": "+value)
		}
	}
	return lines
}

// items lists the last entries, each by its parts that are not blank.
func items[T any](entries []T, limit int, parts func(T) []string) (lines []string) {
	for _, entry := range newest(entries, limit) {
		var shown []string
		for _, part := range parts(entry) {
			part = oneLine(part)
			if part != "" {
				shown = append(shown, part)
			}
		}
		lines = append(lines, "- "+strings.Join(shown, "; "))
	}
	return lines
}

// oneLine keeps an entry short, and from starting a section of its own.
func oneLine(text string) string { return shorten(strings.Join(strings.Fields(text), " "), 500) }
