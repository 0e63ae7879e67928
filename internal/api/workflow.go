package api

func workflowOperations() []Operation {
	return []Operation{
		OnBoard(Write, "workboard.cards.claim", (*tx).Claim, "Reserve a card for one owner, and get its token"),
		OnReport("workboard.cards.heartbeat", (*tx).Heartbeat, "Renew a claim"),
		OnReport("workboard.cards.release", (*tx).Release, "Give up a claim"),
		OnReport("workboard.cards.complete", (*tx).Complete, "Finish a card"),
		OnReport("workboard.cards.block", (*tx).Block, "Mark a card as blocked, and end its claim"),
		OnCard("workboard.cards.unblock", (*tx).Unblock, "Move a card back to todo"),
		OnReport("workboard.cards.protocolViolation", (*tx).ProtocolViolation,
			"Record that a worker ended without completing or blocking"),
		OnCard("workboard.cards.promote", (*tx).Promote, "Make a card ready"),
		OnCard("workboard.cards.reassign", (*tx).Reassign, "Give a card to another agent"),
		OnCard("workboard.cards.reclaim", (*tx).Reclaim, "Take a card back from its worker"),
		OnCard("workboard.cards.specify", (*tx).Specify, "Fill in a rough card, and move it to todo"),
		OnBoard(Write, "workboard.cards.decompose", (*tx).Decompose, "Split a card into cards that depend on it"),
		OnCard("workboard.cards.comment", (*tx).Comment, "Comment on a card"),
		OnCard("workboard.cards.link", (*tx).AddLink, "Link a card to another, or to a URL"),
		OnReport("workboard.cards.proof", (*tx).AddProof, "Record how a card's work was checked"),
		OnReport("workboard.cards.artifact", (*tx).AddArtifact, "Record a URL or path that a card's work made"),
		OnReport("workboard.cards.workerLog", (*tx).AddWorkerLog, "Add a line to a card's worker log"),
	}
}
