package board

// CommentParams are those of [Tx.Comment].
type CommentParams struct {
	Target
	Body string `json:"body" required:"yes" help:"the comment, in up to 2000 characters"`
}

// Comment adds a comment.
func (tx *Tx) Comment(in CommentParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) {
		next.remark(c.required("body", in.Body, 2000), tx.Now)
	})
}

// LinkParams are those of [Tx.AddLink].
type LinkParams struct {
	Target
	linkFields
}

// AddLink adds a link to a card or a URL. Dependencies are made by [Tx.LinkDependency].
func (tx *Tx) AddLink(in LinkParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) {
		switch link := c.link(in.linkFields, newID(), tx.Now); {
		case link.TargetCardID+link.URL == "":
			c.fail("a link needs a targetCardId or a url")
		case link.isDependency():
			c.fail("a %s link is a dependency; make it with linkDependency", link.Type)
		case c.err == nil:
			c.err = next.Metadata.addLink(link)
		}
	})
}

// ProofParams are those of [Tx.AddProof] and [Tx.AddProofWithArtifact].
type ProofParams struct {
	Target
	proofFields
	ArtifactPath string `json:"artifactPath" only:"tools" help:"the path of a file to record as an artifact too"`
}

// AddProof adds evidence that the work was checked. It is the last proof of the card that is returned.
func (tx *Tx) AddProof(in ProofParams) (*Card, error) { return tx.prove(in, false) }

// AddProofWithArtifact is [Tx.AddProof] as the agents' tool has it: in the same write, a url or an
// artifactPath also becomes an artifact.
func (tx *Tx) AddProofWithArtifact(in ProofParams) (*Card, error) {
	return tx.prove(in, in.URL+in.ArtifactPath != "")
}

func (tx *Tx) prove(in ProofParams, withArtifact bool) (*Card, error) {
	id := newID()
	return tx.operate(&in, ChangeOptions{KeepProof: id}, func(next *Card, c *checker) {
		next.Metadata.Proof = append(next.Metadata.Proof, c.proof(in.proofFields, id, tx.Now))
		next.dropDiagnostics("missing_proof")
		if withArtifact {
			tx.appendArtifact(next, artifactFields{Label: in.Label, URL: in.URL, Path: in.ArtifactPath}, c)
		}
	})
}

// ArtifactParams are those of [Tx.AddArtifact].
type ArtifactParams struct {
	Target
	artifactFields
}

// AddArtifact names something that the work made, by its url or path.
func (tx *Tx) AddArtifact(in ArtifactParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) { tx.appendArtifact(next, in.artifactFields, c) })
}

func (tx *Tx) appendArtifact(card *Card, in artifactFields, c *checker) {
	artifact := c.artifact(in, newID(), tx.Now)
	if artifact.URL+artifact.Path == "" {
		c.fail("an artifact needs a url or a path")
	}
	card.Metadata.Artifacts = append(card.Metadata.Artifacts, artifact)
	card.dropDiagnostics("missing_proof")
}

// WorkerLogParams are those of [Tx.AddWorkerLog].
type WorkerLogParams struct {
	Target
	workerLogFields
}

// AddWorkerLog adds a line to a card's worker log.
func (tx *Tx) AddWorkerLog(in WorkerLogParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) {
		c.required("message", in.Message, 800)
		next.Metadata.WorkerLogs = append(next.Metadata.WorkerLogs, c.workerLog(in.workerLogFields, newID(), tx.Now))
	})
}
