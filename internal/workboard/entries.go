package workboard

// Comment adds the input's body as a comment.
func (tx *Tx) Comment(in Input) (*Card, error) {
	return tx.operate(in, How{}, func(next *Card, in Input, c *checker) {
		next.remark(c.required(in, "body", 2000), tx.Now)
	})
}

// AddLink adds a link to a card or a URL. Dependencies are made by [Tx.LinkDependency].
func (tx *Tx) AddLink(in Input) (*Card, error) {
	return tx.operate(in, How{}, func(next *Card, in Input, c *checker) {
		switch link := c.link(in, newID(), tx.Now); {
		case link.TargetCardID+link.URL == "":
			c.fail("a link needs a targetCardId or a url")
		case link.isDependency():
			c.fail("a %s link is a dependency; make it with linkDependency", link.Type)
		case c.err == nil:
			c.err = next.Metadata.addLink(link)
		}
	})
}

// AddProof adds evidence that the work was checked. It is the last proof of the card that is returned.
func (tx *Tx) AddProof(in Input) (*Card, error) { return tx.prove(in, false) }

// AddProofWithArtifact is [Tx.AddProof] as the agents' tool has it: in the same write, a url or an
// artifactPath also becomes an artifact.
func (tx *Tx) AddProofWithArtifact(in Input) (*Card, error) {
	return tx.prove(in, in.Text("url")+in.Text("artifactPath") != "")
}

func (tx *Tx) prove(in Input, withArtifact bool) (*Card, error) {
	id := newID()
	return tx.operate(in, How{KeepProof: id}, func(next *Card, in Input, c *checker) {
		next.Metadata.Proof = append(next.Metadata.Proof, c.proof(in, id, tx.Now))
		next.dropDiagnostics("missing_proof")
		if withArtifact {
			tx.appendArtifact(next, Input{"label": in["label"], "url": in["url"], "path": in["artifactPath"]}, c)
		}
	})
}

// AddArtifact names something that the work made, by its url or path.
func (tx *Tx) AddArtifact(in Input) (*Card, error) { return tx.operate(in, How{}, tx.appendArtifact) }

func (tx *Tx) appendArtifact(card *Card, in Input, c *checker) {
	artifact := c.artifact(in, newID(), tx.Now)
	if artifact.URL+artifact.Path == "" {
		c.fail("an artifact needs a url or a path")
	}
	card.Metadata.Artifacts = append(card.Metadata.Artifacts, artifact)
	card.dropDiagnostics("missing_proof")
}

// AddWorkerLog adds a line to a card's worker log.
func (tx *Tx) AddWorkerLog(in Input) (*Card, error) {
	return tx.operate(in, How{}, func(next *Card, in Input, c *checker) {
		c.required(in, "message", 800)
		next.Metadata.WorkerLogs = append(next.Metadata.WorkerLogs, c.workerLog(in, newID(), tx.Now))
	})
}
