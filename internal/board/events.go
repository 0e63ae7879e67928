package board

import "slices"

// impliedEvent names a change by the first of these differences that it has.
func impliedEvent(old, next *Card) Event {
	was, is := &old.Metadata, &next.Metadata
	protocol := valueOf(is.WorkerProtocol).State
	protocolChanged := protocol != valueOf(was.WorkerProtocol).State
	switch {
	case protocolChanged && protocol == "violated":
		return Event{Kind: "protocol_violation"}
	case old.Status != next.Status || old.Position != next.Position:
		return Event{Kind: "moved", FromStatus: old.Status, ToStatus: next.Status}
	case old.Session() != next.Session():
		return Event{Kind: "linked", SessionKey: next.Session()}
	case valueOf(was.Claim).Token != valueOf(is.Claim).Token:
		return Event{Kind: "claimed"}
	case valueOf(was.Claim).LastHeartbeatAt != valueOf(is.Claim).LastHeartbeatAt:
		return Event{Kind: "heartbeat"}
	case old.execution().Status != next.execution().Status || old.execution().Engine != next.execution().Engine ||
		old.Run() != next.Run():
		return executionEvent(old, next)
	}
	attachments := grew(was.Attachments, is.Attachments, func(a Attachment) string { return a.ID })
	for _, candidate := range []struct {
		kind    string
		applies bool
	}{
		{"comment_added", grew(was.Comments, is.Comments, func(c Comment) string { return c.ID })},
		{"link_added", grew(was.Links, is.Links, func(l Link) string { return l.ID })},
		{"proof_added", grew(was.Proof, is.Proof, func(p Proof) string { return p.ID })},
		{"artifact_added", grew(was.Artifacts, is.Artifacts, func(a Artifact) string { return a.ID })},
		{"attachment_added", len(is.Attachments) > len(was.Attachments)},
		{"edited", attachments},
		{"orchestration", protocolChanged || grew(was.WorkerLogs, is.WorkerLogs, func(l WorkerLog) string { return l.ID })},
		{"diagnostic", len(was.Diagnostics) != len(is.Diagnostics)},
		{"notification", grew(was.Notifications, is.Notifications, func(n Notification) string { return n.ID })},
		{"dispatch", was.Automation.DispatchCount != is.Automation.DispatchCount ||
			was.Automation.LastDispatchAt != is.Automation.LastDispatchAt},
		{"archived", !old.Archived() && next.Archived()},
		{"unarchived", old.Archived() && !next.Archived()},
		{"stale", was.Stale == nil && is.Stale != nil},
	} {
		if candidate.applies {
			return Event{Kind: candidate.kind}
		}
	}
	return Event{Kind: "edited"}
}

func executionEvent(old, next *Card) Event {
	if was, is := old.Metadata.Attempts, next.Metadata.Attempts; len(is) > 0 {
		last := is[len(is)-1]
		event := Event{Kind: "attempt_started", SessionKey: last.SessionKey, RunID: last.RunID}
		if len(is) > len(was) {
			return event
		}
		if !slices.ContainsFunc(was, func(a Attempt) bool { return a.ID == last.ID && a.Status == last.Status }) {
			event.Kind = "attempt_updated"
			return event
		}
	}
	return Event{Kind: "execution_updated", SessionKey: next.Session(), RunID: next.Run()}
}

// grew is also true for a list that shrank, or that is full and has a new last entry.
func grew[T any](was, is []T, id func(T) string) bool {
	return len(was) != len(is) || len(is) > 0 && id(is[len(is)-1]) != id(was[len(was)-1])
}
