package ops

import "github.com/remit/remit/internal/workboard"

// BoardsResult is the result of workboard.boards.list.
type BoardsResult struct {
	Boards []workboard.BoardSummary `json:"boards"`
}

// BoardResult is the result of workboard.boards.upsert and archive.
type BoardResult struct {
	Board workboard.Board `json:"board"`
}

// SubscriptionResult is the result of workboard.notifications.subscribe.
type SubscriptionResult struct {
	Subscription *workboard.Subscription `json:"subscription"`
}

// SubscriptionsResult is the result of workboard.notifications.list.
type SubscriptionsResult struct {
	Subscriptions []workboard.Subscription `json:"subscriptions"`
}

func boardOperations() []Operation {
	list := func(tx *tx, _ workboard.Input) (BoardsResult, error) {
		boards, err := tx.Boards()
		return BoardsResult{boards}, err
	}
	one := func(board workboard.Board) BoardResult { return BoardResult{board} }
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
	subscribe := giving((*tx).Subscribe, func(s *workboard.Subscription) SubscriptionResult { return SubscriptionResult{s} })
	list := giving((*tx).Subscriptions, func(all []workboard.Subscription) SubscriptionsResult { return SubscriptionsResult{all} })
	return []Operation{
		onBoard(Write, "notifications.subscribe", subscribe, "boardId cardId sessionKey runId target eventKinds",
			"Subscribe to the events of a card, session, run or board"),
		onBoard(Read, "notifications.list", list, "boardId cardId", "List subscriptions"),
		onBoard(Read, "notifications.events", (*tx).Notifications, "subscriptionId boardId cardId limit", "Read events, and move no cursor"),
		onBoard(Write, "notifications.advance", (*tx).Advance, "subscriptionId! limit", "Read a subscription's events, and move its cursor past them"),
		onBoard(Write, "notifications.delete", (*tx).Unsubscribe, "id=subscriptionId!", "Delete a subscription"),
	}
}
