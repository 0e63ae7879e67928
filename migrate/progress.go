package migrate

// Progress says how far a plan or a migration has come.
type Progress struct {
	Step        string // for people to read; the wording may change
	Done, Total int    // the step's records; both are 0 in a step that does not count them
}

// meter passes progress on to the caller, if there is one who listens.
type meter struct {
	listen func(Progress)
	Progress
}

func (m *meter) begin(step string) {
	m.Progress = Progress{Step: step}
	if m.listen != nil {
		m.listen(m.Progress)
	}
}

func (m *meter) advance() {
	if m.listen != nil && m.Done < m.Total {
		m.Done++
		m.listen(m.Progress)
	}
}
