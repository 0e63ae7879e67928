package facts

// Needs says which of the costly facts a card's verdict depends on.
type Needs struct {
	// Folder is where a confined worker would run: its Git metadata is needed.
	// It is empty for a card that needs no confinement.
	Folder string `json:"folder"`
	// Engine is true when the image and the container are needed too.
	Engine bool `json:"engine"`
}
