package workboard

import (
	"cmp"
	"slices"
)

// Complete makes a card done, with the summary, proof, artifacts and created cards of its work.
func (tx *Tx) Complete(in Input) (*Card, error) {
	proofID := cmp.Or(in.Text("proofId"), newID())
	how := How{Holds: true}
	if in.Has("proofId") || in.Object("proof") != nil {
		how.KeepProof = proofID
	}
	return tx.operate(in, how, func(next *Card, in Input, c *checker) {
		m := &next.Metadata
		m.Automation.CreatedCardIDs = c.names(in, "createdCardIds", 120)
		c.err = cmp.Or(c.err, tx.checkChildren(next, m.Automation.CreatedCardIDs))
		summary := tx.summarize(next, in, c)
		if in.Has("proofId") {
			c.resolveProof(m.Proof, in)
		} else if proof := in.Object("proof"); proof != nil {
			m.Proof = append(m.Proof, c.proof(proof, proofID, tx.Now))
		}
		artifacts, _ := in.objects("artifacts")
		for _, given := range artifacts {
			if artifact := c.artifact(given, cmp.Or(given.Text("id"), newID()), tx.Now); artifact.URL+artifact.Path != "" {
				m.Artifacts = append(m.Artifacts, artifact)
			}
		}
		next.endRun("done", tx.Now)
		next.endAttempts("succeeded", "", tx.Now)
		m.FailureCount = 0
		next.dropDiagnostics("missing_proof")
		tx.announce(next, "completed", cmp.Or(summary, "The card is done."), next.Session(), next.Run())
	})
}

// summarize records the input's summary, if it has one, as the card's and as a comment.
func (tx *Tx) summarize(card *Card, in Input, c *checker) string {
	summary := c.text(in, "summary", 2000)
	card.Metadata.Automation.Summary = cmp.Or(summary, card.Metadata.Automation.Summary)
	card.remark(summary, tx.Now)
	return summary
}

func (tx *Tx) checkChildren(parent *Card, ids []string) error {
	for _, id := range ids {
		child, err := tx.Card(id)
		if err != nil {
			return err
		}
		if !slices.Contains(parent.children(), id) || !slices.Contains(child.Parents(), parent.ID) {
			return refuse("createdCardIds names card %s, which is not a child of card %s", id, parent.ID)
		}
	}
	return nil
}

// resolveProof gives a recorded proof its result. Nothing else about it may change.
func (c *checker) resolveProof(recorded []Proof, in Input) {
	id := c.required(in, "proofId", 120)
	at := slices.IndexFunc(recorded, func(p Proof) bool { return p.ID == id })
	if at < 0 {
		c.fail("the card has no proof %s", id)
		return
	}
	proof, given := &recorded[at], recorded[at]
	if object := in.Object("proof"); object != nil {
		given = c.proof(object, id, proof.CreatedAt)
	}
	differs := func(given, stored string) bool { return given != "" && given != stored }
	switch {
	case given.Status == "unknown":
		c.fail("proof %s needs a status: passed, failed or skipped", id)
	case differs(given.Label, proof.Label), differs(given.Command, proof.Command),
		differs(given.URL, proof.URL), differs(given.Note, proof.Note):
		c.fail("proof %s was recorded with another label, command, url or note", id)
	case proof.Status != "unknown" && proof.Status != given.Status:
		c.fail("proof %s is already %s", id, proof.Status)
	}
	proof.Status = given.Status
}

// Block marks a card as failed, with a reason. It does not stop a run.
func (tx *Tx) Block(in Input) (*Card, error) {
	return tx.operate(in, How{}, func(next *Card, in Input, c *checker) {
		reason := cmp.Or(c.text(in, "reason", 2000), "Blocked, with no reason given.")
		next.failRun(reason, tx.Now)
		next.remark(reason, tx.Now)
		tx.announce(next, "failed", reason, next.Session(), next.Run())
	})
}

// ProtocolViolation records a worker that ended with neither complete nor block, and blocks its
// card unless that is done.
func (tx *Tx) ProtocolViolation(in Input) (*Card, error) {
	return tx.operate(in, How{}, func(next *Card, in Input, c *checker) {
		detail := cmp.Or(c.text(in, "detail", 800), "The worker ended and reported no outcome.")
		session, run := c.text(in, "sessionKey", 240), c.text(in, "runId", 120)
		wasDone := next.Status == "done"
		next.failRun(detail, tx.Now)
		if wasDone {
			next.Status = "done"
		}
		m := &next.Metadata
		m.WorkerProtocol = &WorkerProtocol{State: "violated", UpdatedAt: tx.Now, Detail: detail}
		m.WorkerLogs = append(m.WorkerLogs, WorkerLog{
			ID: newID(), CreatedAt: tx.Now, Level: "error", Message: detail, SessionKey: session, RunID: run,
		})
		tx.announce(next, "failed", detail, cmp.Or(session, next.Session()), cmp.Or(run, next.Run()))
	})
}
