package shell

// Step is something for the operator to do next.
type Step struct {
	// Text is a sentence. It ends with a colon if a command follows.
	Text    string `json:"text"`
	Command string `json:"command,omitempty"`
}
