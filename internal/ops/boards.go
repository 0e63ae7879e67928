package ops

import "github.com/remit/remit/internal/workboard"

type boardsResult struct {
	Boards []workboard.BoardSummary `json:"boards"`
}

type boardResult struct {
	Board workboard.Board `json:"board"`
}

type subscriptionResult struct {
	Subscription *workboard.Subscription `json:"subscription"`
}

type subscriptionsResult struct {
	Subscriptions []workboard.Subscription `json:"subscriptions"`
}

func boardOperations() []Operation {
	list := func(tx *tx, _ workboard.Input) (boardsResult, error) {
		boards, err := tx.Boards()
		return boardsResult{boards}, err
	}
	one := func(board workboard.Board) boardResult { return boardResult{board} }
	return []Operation{
		onBoard(Read, "boards.list", list, "", "List the boards, with their counts"),
		onBoard(Write, "boards.upsert", giving((*tx).UpsertBoard, one),
			"id=boardId! name description icon color clearAppearance automationJobId defaultWorkspace orchestration archived",
			"Create a board, or change its settings"),
		onBoard(Write, "boards.archive", giving((*tx).ArchiveBoard, one), "id=boardId! archived", "Archive a board, or bring it back"),
		onBoard(Write, "boards.delete", (*tx).DeleteBoard, "id=boardId!", "Delete a board that has no cards"),
	}
}

func notificationOperations() []Operation {
	subscribe := giving((*tx).Subscribe, func(s *workboard.Subscription) subscriptionResult { return subscriptionResult{s} })
	list := giving((*tx).Subscriptions, func(all []workboard.Subscription) subscriptionsResult { return subscriptionsResult{all} })
	return []Operation{
		onBoard(Write, "notifications.subscribe", subscribe, "boardId cardId sessionKey runId target eventKinds",
			"Subscribe to the events of a card, session, run or board"),
		onBoard(Read, "notifications.list", list, "boardId cardId", "List subscriptions"),
		onBoard(Read, "notifications.events", (*tx).Notifications, "subscriptionId boardId cardId limit", "Read events, and move no cursor"),
		onBoard(Write, "notifications.advance", (*tx).Advance, "subscriptionId! limit", "Read a subscription's events, and move its cursor past them"),
		onBoard(Write, "notifications.delete", (*tx).Unsubscribe, "id=subscriptionId!", "Delete a subscription"),
	}
}
