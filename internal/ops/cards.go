package ops

import "github.com/remit/remit/internal/workboard"

type listResult struct {
	Cards    []*workboard.Card        `json:"cards"`
	Boards   []workboard.BoardSummary `json:"boards"`
	Statuses []string                 `json:"statuses"`
}

type cardsResult struct {
	Cards []*workboard.Card `json:"cards"`
}

type runsResult struct {
	Card     *workboard.Card     `json:"card"`
	Attempts []workboard.Attempt `json:"attempts"`
}

type attachmentsResult struct {
	Card        *workboard.Card        `json:"card"`
	Attachments []workboard.Attachment `json:"attachments"`
}

// cardFields are what a card is created or changed with, but for its title and its session.
const cardFields = " notes status priority labels agentId position boardId tenant idempotencyKey createdByCardId skills workspace" +
	" maxRuntimeSeconds maxRetries scheduledAt templateId runId taskId sourceUrl execution startedAt completedAt metadata"

type tx = workboard.Tx

func cardOperations() []Operation {
	runs := giving(namedCard, func(card *workboard.Card) runsResult { return runsResult{card, card.Metadata.Attempts} })
	bulk := giving((*tx).Bulk, func(cards []*workboard.Card) cardsResult { return cardsResult{cards} })
	return []Operation{
		onBoard(Read, "cards.list", listCards, "boardId", "List cards, archived ones too, and the boards"),
		onBoard(Read, "cards.runs", runs, "id!", "Show a card and its workers' attempts"),
		onBoard(Read, "cards.stats", (*tx).Stats, "boardId", "Count cards by status and agent"),
		onBoard(Read, "cards.export", (*tx).Export, "", "Give every card, and describe every attachment"),
		onBoard(Read, "cards.diagnostics", (*tx).Diagnostics, "", "Find the cards that need attention"),
		onBoard(Write, "cards.diagnostics.refresh", (*tx).RefreshDiagnostics, "", "Find the cards that need attention, and store that on them"),
		onCard("create", (*tx).Create, "title! parents sessionKey"+cardFields, "Create a card"),
		onCard("captureSession", (*tx).Capture, "sessionKey! title"+cardFields, "Give the card of a session, and create it if there is none"),
		onCard("update", (*tx).Update, "id! patch expectedUpdatedAt title sessionKey"+cardFields, "Change a card's fields"),
		onBoard(Write, "cards.bulk", bulk, "ids! patch archived", "Change or archive several cards, all or none"),
		onCard("move", (*tx).Move, "id! status! position expectedUpdatedAt", "Give a card another status"),
		onCard("archive", (*tx).Archive, "id! archived expectedUpdatedAt", "Archive a card, or bring it back"),
		onBoard(Write, "cards.delete", (*tx).Delete, "id! expectedUpdatedAt", "Delete a card, its attachments and the links to it"),
		onCard("linkDependency", (*tx).LinkDependency, "parentId! childId!", "Make one card wait for another"),
	}
}

func attachmentOperations() []Operation {
	list := giving(namedCard, func(card *workboard.Card) attachmentsResult {
		return attachmentsResult{card, card.Metadata.Attachments}
	})
	return []Operation{
		onBoard(Read, "cards.attachments.list", list, "id!", "List a card's attachments"),
		onBoard(Read, "cards.attachments.get", (*tx).Attachment, "id=attachmentId!", "Read an attachment"),
		onCard("attachments.add", (*tx).AddAttachment, "id! fileName! contentBase64! mimeType note", "Attach a file to a card"),
		onCard("attachments.delete", (*tx).DeleteAttachment, "id! attachmentId!", "Delete an attachment"),
	}
}

func namedCard(tx *tx, in workboard.Input) (*workboard.Card, error) { return tx.Card(in.Text("id")) }

func listCards(tx *tx, in workboard.Input) (listResult, error) {
	result := listResult{Statuses: workboard.Statuses}
	board, err := in.Board()
	if err == nil {
		result.Cards, err = tx.Cards(workboard.Filter{Board: board})
	}
	if err == nil {
		result.Boards, err = tx.Boards()
	}
	return result, err
}

// CardResult is the result of most operations.
type CardResult struct {
	Card *workboard.Card `json:"card"`
}
