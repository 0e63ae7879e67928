package board

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Instructions are everything that people and agents can put into a worker's prompt, with where and how it would work.
type Instructions struct {
	// Settings are the parts that have one value, by name.
	Settings map[string]string
	Entries  []Instruction
	// Whole names the lists that are short enough to be told in full, so that no item can have dropped out by itself.
	Whole map[string]bool
}

// Instruction is an item of one of the card's lists, or of what other cards add.
type Instruction struct {
	Part, ID string
	Texts    []string
}

// dispatchNote is what a dispatch writes by itself, once the card's id is taken out. It has no room for an instruction.
var dispatchNote = regexp.MustCompile(
	`^Dispatcher started subagent run (workboard::\d{1,16}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})\.$`,
)

// Instructions leaves out the card's status and claim, and a dispatch's line in its log.
func (tx *Tx) Instructions(card *Card) (Instructions, error) {
	settings, boardErr := tx.boardSettings(card.Board())
	parents, parentsErr := tx.doneParents(card)
	earlier, earlierErr := tx.earlierWork(card)
	m := card.Metadata
	place, authority := valueOf(m.Automation.Workspace), "unrestricted" // a card with none may take any
	if place.SourcePath != "" {
		place.Path, place.Branch = place.SourcePath, place.SourceBranch
	}
	if access := m.Automation.WorkspaceAccess; access != nil && !access.Unrestricted {
		authority = fmt.Sprintf("%q %t", access.Roots, access.Writable)
	}
	given := Instructions{Settings: map[string]string{
		"title": card.Title, "notes": card.Notes, "priority": card.Priority, "board": card.Board(), "agent": card.AgentID,
		"workspace": fmt.Sprintf("%q", []string{place.Kind, place.Path, place.Branch}), "authority": authority,
		"tenant": m.Automation.Tenant, "skills": fmt.Sprintf("%q", m.Automation.Skills),
		"orchestration": strings.Join(settings.Orchestration.facts(), "\n"),
	}, Whole: map[string]bool{
		"comments": len(m.Comments) <= shownComments, "proof": len(m.Proof) <= shownEntries,
		"artifacts":   len(m.Artifacts) <= shownEntries,
		"attachments": len(m.Attachments) <= shownEntries, "worker log": len(m.WorkerLogs) <= shownEntries,
		"links": len(m.Links) <= shownEntries,
	}}
	add := func(part, id string, texts ...string) {
		texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
		if len(texts) > 0 {
			given.Entries = append(given.Entries, Instruction{part, id, texts})
		}
	}
	for _, a := range newest(m.Attempts, shownEntries) {
		add("attempts", "", a.Model)
		add("attempts", "", a.Error)
	}
	for _, c := range newest(m.Comments, shownComments) {
		add("comments", c.ID, c.Body)
	}
	for _, p := range newest(m.Proof, shownEntries) {
		add("proof", p.ID, p.Label, p.Command, p.URL, p.Note)
		add("the outcome of a proof", p.ID, strings.TrimPrefix(p.Status, "unknown")) // a worker may settle one
	}
	for _, a := range newest(m.Artifacts, shownEntries) {
		add("artifacts", a.ID, a.Label, a.URL, a.Path)
	}
	for _, a := range newest(m.Attachments, shownEntries) {
		add("attachments", a.ID, a.FileName, a.MimeType, a.Note)
	}
	for _, l := range newest(m.WorkerLogs, shownEntries) {
		if !dispatchNote.MatchString(strings.Replace(l.Message, ":"+card.ID+":", "::", 1)) {
			add("worker log", l.ID+l.Level, l.Message)
		}
	}
	for _, l := range newest(m.Links, shownEntries) {
		add("links", l.ID, l.Title, l.URL, l.TargetCardID)
	}
	add("worker protocol", "", valueOf(m.WorkerProtocol).Detail)
	add("summary", "", m.Automation.Summary)
	for _, other := range parents {
		add("results of parents", other.ID, other.outcome()[1:]...)
	}
	for _, other := range earlier {
		add("the agent's finished cards", other.ID, other.outcome()[1:]...)
	}
	return given, cmp.Or(boardErr, parentsErr, earlierErr)
}
