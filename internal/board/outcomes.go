package board

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/param"
)

// CompleteParams are those of [Tx.Complete].
type CompleteParams struct {
	Target
	WithSummary
	Proof          *proofFields            `json:"proof" help:"how the work was checked"`
	ProofID        *string                 `json:"proofId" flag:"proof-id" help:"an earlier proof that this one settles"`
	Artifacts      []entry[artifactFields] `json:"artifacts" flag:"artifact" help:"what the work made"`
	CreatedCardIDs param.List              `json:"createdCardIds" flag:"created-cards" names:"card" help:"ids of the child cards that the work created"`
}

// Complete makes a card done, with the summary, proof, artifacts and created cards of its work.
func (tx *Tx) Complete(in CompleteParams) (*Card, error) {
	proofID := cmp.Or(valueOf(in.ProofID), newID())
	options := ChangeOptions{CheckPrerequisites: true}
	if in.ProofID != nil || in.Proof != nil {
		options.KeepProof = proofID
	}
	return tx.operate(&in, options, func(next *Card, c *checker) {
		m := &next.Metadata
		m.Automation.CreatedCardIDs = c.names("createdCardIds", in.CreatedCardIDs, 120)
		c.err = cmp.Or(c.err, tx.checkChildren(next, m.Automation.CreatedCardIDs))
		tx.summarize(next, in.Summary, c)
		if in.ProofID != nil {
			c.resolveProof(m.Proof, in)
		} else if in.Proof != nil {
			m.Proof = append(m.Proof, c.proof(*in.Proof, proofID, tx.Now))
		}
		for _, given := range in.Artifacts {
			if artifact := c.artifact(given.Fields, cmp.Or(given.ID, newID()), tx.Now); artifact.URL+artifact.Path != "" {
				m.Artifacts = append(m.Artifacts, artifact)
			}
		}
		next.endRun("done", tx.Now)
		next.endAttempts("succeeded", "", tx.Now)
		m.FailureCount = 0
		next.dropDiagnostics("missing_proof")
		tx.announce(next, "completed", cmp.Or(in.Summary, "The card is done."), next.Session(), next.Run())
	})
}

// summarize records a summary, if there is one, as the card's and as a comment.
func (tx *Tx) summarize(card *Card, summary string, c *checker) {
	c.text("summary", summary, 2000)
	card.Metadata.Automation.Summary = cmp.Or(summary, card.Metadata.Automation.Summary)
	card.remark(summary, tx.Now)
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
func (c *checker) resolveProof(recorded []Proof, in CompleteParams) {
	id := c.required("proofId", *in.ProofID, 120)
	at := slices.IndexFunc(recorded, func(p Proof) bool { return p.ID == id })
	if at < 0 {
		c.fail("the card has no proof %s", id)
		return
	}
	proof, given := &recorded[at], recorded[at]
	if in.Proof != nil {
		given = c.proof(*in.Proof, id, proof.CreatedAt)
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

// BlockParams are those of [Tx.Block].
type BlockParams struct {
	Target
	WithReason
}

// Block marks a card as failed, with a reason. It does not stop a run.
func (tx *Tx) Block(in BlockParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) {
		reason := cmp.Or(c.text("reason", in.Reason, 2000), "Blocked, with no reason given.")
		next.failRun(reason, tx.Now)
		next.remark(reason, tx.Now)
		tx.announce(next, "failed", reason, next.Session(), next.Run())
	})
}

// ViolationParams are those of [Tx.ProtocolViolation].
type ViolationParams struct {
	Target
	Detail string `json:"detail" help:"what the worker did wrong"`
	WithRun
}

// ProtocolViolation records a worker that ended with neither complete nor block, and blocks its
// card unless that is done.
func (tx *Tx) ProtocolViolation(in ViolationParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) {
		detail := cmp.Or(c.text("detail", in.Detail, 800), "The worker ended and reported no outcome.")
		session, run := c.text("sessionKey", in.SessionKey, 240), c.text("runId", in.RunID, 120)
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
