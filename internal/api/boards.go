package api

import "github.com/remit/remit/internal/board"

type boardsResult struct {
	Boards []board.BoardSummary `json:"boards"`
}

type boardResult struct {
	Board board.Board `json:"board"`
}

type subscriptionResult struct {
	Subscription *board.Subscription `json:"subscription"`
}

type subscriptionsResult struct {
	Subscriptions []board.Subscription `json:"subscriptions"`
}

func boardOperations() []Operation {
	list := func(tx *tx, _ struct{}) (boardsResult, error) {
		boards, err := tx.Boards()
		return boardsResult{boards}, err
	}
	one := func(board board.Board) boardResult { return boardResult{board} }
	return []Operation{
		OnBoard(Read, "workboard.boards.list", list, "List the boards, with their counts"),
		OnBoard(
			Write, "workboard.boards.upsert", mapResult((*tx).UpsertBoard, one), "Create a board, or change its settings",
		),
		OnBoard(Write, "workboard.boards.archive", mapResult((*tx).ArchiveBoard, one), "Archive a board, or bring it back"),
		OnBoard(Write, "workboard.boards.delete", (*tx).DeleteBoard, "Delete a board that has no cards"),
	}
}

func notificationOperations() []Operation {
	subscribe := mapResult((*tx).Subscribe, func(s *board.Subscription) subscriptionResult {
		return subscriptionResult{s}
	})
	list := mapResult((*tx).Subscriptions, func(all []board.Subscription) subscriptionsResult {
		return subscriptionsResult{all}
	})
	return []Operation{
		OnBoard(
			Write, "workboard.notifications.subscribe", subscribe, "Subscribe to the events of a card, session, run or board",
		),
		OnBoard(Read, "workboard.notifications.list", list, "List subscriptions"),
		OnBoard(Read, "workboard.notifications.events", (*tx).Notifications, "Read events, and move no cursor"),
		OnBoard(Write, "workboard.notifications.advance", (*tx).Advance,
			"Read a subscription's events, and move its cursor past them"),
		OnBoard(Write, "workboard.notifications.delete", (*tx).Unsubscribe, "Delete a subscription"),
	}
}
