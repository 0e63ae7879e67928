package api

import (
	"context"

	"github.com/remit/remit/internal/board"
)

type listResult struct {
	Cards    []*board.Card        `json:"cards"`
	Boards   []board.BoardSummary `json:"boards"`
	Statuses []string             `json:"statuses"`
}

type cardsResult struct {
	Cards []*board.Card `json:"cards"`
}

type lookupResult struct {
	Card *board.Card `json:"card,omitzero"`
}

type runsResult struct {
	Card     *board.Card     `json:"card"`
	Attempts []board.Attempt `json:"attempts"`
}

type attachmentsResult struct {
	Card        *board.Card        `json:"card"`
	Attachments []board.Attachment `json:"attachments"`
	// Kept is there only on request, since OpenClaw's result has no such key.
	Kept *[]board.Attachment `json:"kept,omitzero"`
}

type listAttachmentsParams struct {
	board.CardID
	board.WithKept
}

type tx = board.Tx

func cardOperations() []Operation {
	bulk := mapResult((*tx).Bulk, func(cards []*board.Card) cardsResult { return cardsResult{cards} })
	lookup := mapResult((*tx).Lookup, func(card *board.Card) lookupResult { return lookupResult{card} })
	return []Operation{
		OnBoard(Read, "workboard.cards.list", listCards, "List cards, archived ones too, and the boards"),
		Define(Read, "workboard.cards.runs", cardRuns, "Show a card and its workers' attempts"),
		OnBoard(Read, "workboard.cards.stats", (*tx).Stats, "Count cards by status and agent"),
		OnBoard(Read, "workboard.cards.export", (*tx).Export, "Give every card, and describe every attachment"),
		OnBoard(Read, "workboard.cards.diagnostics", (*tx).Diagnostics, "Find the cards that need attention"),
		Define(Write, "workboard.cards.diagnostics.refresh", refreshDiagnostics,
			"Find the cards that need attention, and store that on them"),
		OnCard("workboard.cards.create", (*tx).Create, "Create a card"),
		OnCard("workboard.cards.captureSession", (*tx).Capture, "Give the card of a session, and create it if there is none"),
		OnCard("workboard.cards.update", (*tx).Update, "Change a card's fields"),
		OnBoard(Write, "workboard.cards.bulk", bulk, "Change or archive several cards, all or none"),
		OnCard("workboard.cards.move", (*tx).Move, "Give a card another status"),
		OnCard("workboard.cards.archive", (*tx).Archive, "Archive a card, or bring it back"),
		OnBoard(Write, "workboard.cards.delete", (*tx).Delete, "Delete a card, its attachments and the links to it"),
		OnCard("workboard.cards.linkDependency", (*tx).LinkDependency, "Make one card wait for another"),
		OnBoard(Read, "remit.card.lookup", lookup, "Read a card alone, by its id or by the key that created it"),
	}
}

func attachmentOperations() []Operation {
	return []Operation{
		OnBoard(Read, "workboard.cards.attachments.list", listAttachments, "List a card's attachments"),
		OnBoard(Read, "workboard.cards.attachments.get", (*tx).Attachment, "Read an attachment"),
		OnCard("workboard.cards.attachments.add", (*tx).AddAttachment, "Attach a file to a card"),
		OnCard("workboard.cards.attachments.delete", (*tx).DeleteAttachment, "Delete an attachment"),
	}
}

func refreshDiagnostics(ctx context.Context, s *Session, _ struct{}) (board.Diagnosis, error) {
	return s.Board().RefreshDiagnostics(ctx)
}

func listAttachments(tx *tx, in listAttachmentsParams) (result attachmentsResult, err error) {
	result.Card, err = tx.Card(in.ID)
	if err != nil {
		return result, err
	}
	result.Attachments = result.Card.Metadata.Attachments
	if !in.Kept {
		return result, nil
	}
	kept, err := tx.Kept(result.Card, board.AllKept)
	result.Kept = &kept.Attachments
	return result, err
}

func cardRuns(ctx context.Context, s *Session, in board.CardID) (any, error) {
	card, err := s.Dispatcher().Card(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return runsResult{card, s.Dispatcher().Attempts(ctx, card)}, nil
}

func listCards(tx *tx, in board.OnBoard) (listResult, error) {
	boardID, err := in.Board()
	if err != nil {
		return listResult{}, err
	}
	cards, err := tx.Cards(board.Filter{Board: boardID})
	if err != nil {
		return listResult{}, err
	}
	boards, err := tx.Boards()
	return listResult{cards, boards, board.Statuses}, err
}
