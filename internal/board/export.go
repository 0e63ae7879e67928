package board

// Export is every card, with the descriptions of the attachments but not their content.
type Export struct {
	Cards       []*Card      `json:"cards"`
	Attachments []Attachment `json:"attachments"`
	ExportedAt  int64        `json:"exportedAt"`
}

// Export reads all boards' cards, archived ones too.
func (tx *Tx) Export(struct{}) (Export, error) {
	cards, err := tx.Cards(Filter{})
	export := Export{Cards: cards, ExportedAt: tx.Now}
	for _, card := range cards {
		export.Attachments = append(export.Attachments, card.Metadata.Attachments...)
	}
	return export, err
}
