package workboard

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/go-json-experiment/json/jsontext"
)

// Board holds a board's settings. A board needs none: it exists once a card names it.
type Board struct {
	ID               string        `json:"id"`
	Name             string        `json:"name,omitzero"`
	Description      string        `json:"description,omitzero"`
	Icon             string        `json:"icon,omitzero"`
	Color            string        `json:"color,omitzero"`
	AutomationJobID  string        `json:"automationJobId,omitzero"`
	DefaultWorkspace *Workspace    `json:"defaultWorkspace,omitzero"`
	Orchestration    Orchestration `json:"orchestration,omitzero"`
	CreatedAt        int64         `json:"createdAt,omitzero"`
	UpdatedAt        int64         `json:"updatedAt,omitzero"`
	ArchivedAt       int64         `json:"archivedAt,omitzero"`
}

// Orchestration says how a board's triage cards are broken down.
type Orchestration struct {
	AutoDecompose            *bool          `json:"autoDecompose,omitzero"`
	AutoDecomposePerDispatch int64          `json:"autoDecomposePerDispatch,omitzero"`
	DefaultAssignee          string         `json:"defaultAssignee,omitzero"`
	OrchestratorProfile      string         `json:"orchestratorProfile,omitzero"`
	Unknown                  jsontext.Value `json:",embed"`
}

// IsZero is true when nothing is set.
func (o Orchestration) IsZero() bool { return reflect.ValueOf(o).IsZero() }

// decomposes reports whether a data pass marks the board's triage cards for orchestration.
func (o Orchestration) decomposes() bool { return valueOf(o.AutoDecompose) }

var boardRecords = records[Board]{
	"workboard_boards", "board",
	"id name description icon color automation_job_id default_workspace_json orchestration_json created_at updated_at archived_at",
	func(b *Board) []any {
		return []any{
			needed(&b.ID), optional(&b.Name), optional(&b.Description), optional(&b.Icon), optional(&b.Color), optional(&b.AutomationJobID),
			asJSON(&b.DefaultWorkspace), asJSON(&b.Orchestration), neededInt(&b.CreatedAt), neededInt(&b.UpdatedAt), optionalInt(&b.ArchivedAt),
		}
	},
}

// boardSettings gives only the id for a board that has no settings, or damaged ones, which it adds to [Tx.Damaged].
func (tx *Tx) boardSettings(id string) (Board, error) {
	found, err := boardRecords.list(tx, "id = ?", id)
	if len(found) == 0 {
		return Board{ID: id}, err
	}
	return found[0], err
}

// UpsertBoard creates a board's settings, or changes those that the input names. A default
// workspace must lie within the actor's authority.
func (tx *Tx) UpsertBoard(in Input) (Board, error) {
	var c checker
	board, err := tx.boardToChange(cmp.Or(c.board(in, "id"), defaultBoard), in)
	if err := cmp.Or(c.err, err); err != nil {
		return Board{}, err
	}
	c.appearance(&board, in)
	c.orchestration(&board.Orchestration, in.Object("orchestration"))
	if in.Has("automationJobId") {
		board.AutomationJobID = c.required(in, "automationJobId", 128)
	}
	if in.Has("archived") {
		if board.ArchivedAt = tx.Now; in["archived"] == false {
			board.ArchivedAt = 0
		}
	}
	if given := in.Object("defaultWorkspace"); given != nil {
		if board.DefaultWorkspace = c.workspace(given, board.DefaultWorkspace); c.err == nil {
			_, c.err = tx.stamp(board.DefaultWorkspace)
		}
	}
	if c.err != nil {
		return Board{}, c.err
	}
	board.UpdatedAt = tx.Now
	return board, boardRecords.save(tx, &board)
}

// boardToChange lets an input replace a damaged setting, and never drops one that it does not name.
func (tx *Tx) boardToChange(id string, in Input) (Board, error) {
	found, err := boardRecords.find(tx, id)
	if errors.As(err, new(Damage)) {
		var replaced []string
		for key, column := range map[string]string{"defaultWorkspace": "default_workspace_json", "orchestration": "orchestration_json"} {
			if in.Object(key) != nil {
				replaced = append(replaced, column)
			}
		}
		found, err = boardRecords.find(tx, id, replaced...)
	}
	if found == nil {
		return Board{ID: id, CreatedAt: tx.Now}, err
	}
	return *found, err
}

func (c *checker) appearance(board *Board, in Input) {
	board.Name, board.Description = cmp.Or(c.text(in, "name", 120), board.Name), cmp.Or(c.text(in, "description", 1000), board.Description)
	board.Icon, board.Color = cmp.Or(c.text(in, "icon", 40), board.Icon), cmp.Or(c.text(in, "color", 40), board.Color)
	cleared, isList := in["clearAppearance"].([]any)
	if in.Has("clearAppearance") && !isList {
		c.fail("clearAppearance must be a list")
	}
	for _, field := range cleared {
		switch field {
		case "icon":
			board.Icon = ""
		case "color":
			board.Color = ""
		default:
			c.fail("clearAppearance may name only icon and color")
		}
	}
}

func (c *checker) orchestration(o *Orchestration, in Input) {
	if on, given := in["autoDecompose"].(bool); given {
		o.AutoDecompose = &on
	}
	if perPass := in.Whole("autoDecomposePerDispatch", -1); perPass >= 0 {
		o.AutoDecomposePerDispatch = min(max(perPass, 1), 20)
	}
	o.DefaultAssignee = cmp.Or(c.text(in, "defaultAssignee", 120), o.DefaultAssignee)
	o.OrchestratorProfile = cmp.Or(c.text(in, "orchestratorProfile", 120), o.OrchestratorProfile)
}

// ArchiveBoard archives a board, unless the input's archived is false. Its cards stay as they are.
func (tx *Tx) ArchiveBoard(in Input) (Board, error) {
	return tx.UpsertBoard(Input{"id": in["id"], "archived": in["archived"]})
}

// DeleteBoard removes the settings and subscriptions of a board that has no cards.
func (tx *Tx) DeleteBoard(in Input) (Deletion, error) {
	var c checker
	id := cmp.Or(c.board(in, "id"), defaultBoard)
	if id == defaultBoard {
		c.fail("the default board cannot be deleted")
	}
	if c.err != nil {
		return Deletion{}, c.err
	}
	var used bool
	const hasCards = "SELECT EXISTS (SELECT 1 FROM workboard_cards WHERE board_id = ?)"
	if err := tx.conn.QueryRowContext(tx.ctx, hasCards, id).Scan(&used); err != nil || used {
		return Deletion{}, cmp.Or(err, refuse("board %s has cards; move or delete them first, or archive the board", id))
	}
	if _, err := tx.exec("DELETE FROM workboard_notification_subscriptions WHERE board_id = ?", id); err != nil {
		return Deletion{}, err
	}
	return boardRecords.remove(tx, id)
}
