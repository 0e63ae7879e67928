package ops

func workflowOperations() []Operation {
	return []Operation{
		onBoard(Write, "cards.claim", (*tx).Claim, "id! ownerId! ttlSeconds token", "Reserve a card for one owner, and get its token"),
		onCard("heartbeat", (*tx).Heartbeat, "id! token ownerId note", "Renew a claim"),
		onCard("release", (*tx).Release, "id! token ownerId status", "Give up a claim"),
		onCard("complete", (*tx).Complete, "id! summary proof proofId artifacts createdCardIds", "Finish a card"),
		onCard("block", (*tx).Block, "id! reason", "Mark a card as blocked, and end its claim"),
		onCard("unblock", (*tx).Unblock, "id!", "Move a card back to todo"),
		onCard("protocolViolation", (*tx).ProtocolViolation, "id! detail sessionKey runId", "Record that a worker ended without completing or blocking"),
		onCard("promote", (*tx).Promote, "id! force reason", "Make a card ready"),
		onCard("reassign", (*tx).Reassign, "id! agentId status resetFailures reason", "Give a card to another agent"),
		onCard("reclaim", (*tx).Reclaim, "id! status reason", "Take a card back from its worker"),
		onCard("specify", (*tx).Specify, "id! summary title sessionKey"+cardFields, "Fill in a rough card, and move it to todo"),
		onBoard(Write, "cards.decompose", (*tx).Decompose, "id! children! summary completeParent", "Split a card into cards that depend on it"),
		onCard("comment", (*tx).Comment, "id! body!", "Comment on a card"),
		onCard("link", (*tx).AddLink, "id! type=linkType title=linkTitle targetCardId url", "Link a card to another, or to a URL"),
		onCard("proof", (*tx).AddProof, "id! "+proofFields, "Record how a card's work was checked"),
		onCard("artifact", (*tx).AddArtifact, "id! "+artifactFields, "Record a URL or path that a card's work made"),
		onCard("workerLog", (*tx).AddWorkerLog, "id! message! level sessionKey runId", "Add a line to a card's worker log"),
	}
}
