# METADATA
# description: The workers of one board stay confined under one folder.
package custom.gate.board_folder

import data.remit.gate
import data.remit.lib

board := "billing"

folder := "/srv/billing"

# Say what is fine and deny the rest: an unrestricted worker starts in a folder, but need not stay there.
in_place if {
	gate.confined
	lib.within(folder, gate.target)
}

deny contains sprintf("a card of board %s must be confined to a folder under %s", [board, folder]) if {
	input.card.board == board
	not in_place
}
