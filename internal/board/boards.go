package board

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/param"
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

var boardRecords = recordsOf[Board](BoardsTable, "board")

// boardSettings gives only the id for a board that has no settings, or damaged ones, which it adds to [Tx.Damaged].
func (tx *Tx) boardSettings(id string) (Board, error) {
	found, err := boardRecords.list(tx, "id = ?", id)
	if len(found) == 0 {
		return Board{ID: id}, err
	}
	return found[0], err
}

// Named names the board that an operation changes.
type Named struct {
	ID string `json:"id" required:"yes" names:"board" help:"the board's id"`
}

// SettingsParams are those of [Tx.UpsertBoard].
type SettingsParams struct {
	Named
	Name             string                           `json:"name" help:"the board's name"`
	Description      string                           `json:"description" help:"what the board is for"`
	Icon             string                           `json:"icon" help:"the board's icon"`
	Color            string                           `json:"color" help:"the board's color"`
	ClearAppearance  param.Optional[[]param.Verbatim] `json:"clearAppearance" only:"operators" enum:"icon color" help:"settings to remove"`
	AutomationJobID  *string                          `json:"automationJobId" help:"the automation job that serves the board"`
	DefaultWorkspace *WorkspaceFields                 `json:"defaultWorkspace" help:"the workspace suggested for the board's cards; it must lie within the caller's authority"`
	Orchestration    *orchestrationFields             `json:"orchestration" help:"how triage cards are broken down"`
	WithArchived     `only:"operators"`
}

type orchestrationFields struct {
	AutoDecompose       param.Switch `json:"autoDecompose" help:"mark triage cards for orchestration in each dispatch"`
	PerDispatch         param.Number `json:"autoDecomposePerDispatch" help:"how many to mark in one dispatch, 1 to 20; 3 unless given"`
	DefaultAssignee     string       `json:"defaultAssignee" help:"the agent suggested for new cards"`
	OrchestratorProfile string       `json:"orchestratorProfile" help:"the profile suggested for the orchestrator"`
}

// UpsertBoard creates a board's settings, or changes those that are given. A default
// workspace must lie within the actor's authority.
func (tx *Tx) UpsertBoard(in SettingsParams) (Board, error) {
	var c checker
	board, err := tx.boardToChange(cmp.Or(c.board(in.ID), defaultBoard), in)
	if err := cmp.Or(c.err, err); err != nil {
		return Board{}, err
	}
	c.appearance(&board, in)
	c.orchestration(&board.Orchestration, valueOf(in.Orchestration))
	if in.AutomationJobID != nil {
		board.AutomationJobID = c.required("automationJobId", *in.AutomationJobID, 128)
	}
	if in.Archived != param.Absent {
		board.ArchivedAt = in.archivedAt(tx.Now)
	}
	if given := in.DefaultWorkspace; given != nil {
		board.DefaultWorkspace = c.workspace(given, board.DefaultWorkspace)
		if c.err == nil {
			_, c.err = tx.stamp(nil, board.DefaultWorkspace)
		}
	}
	if c.err != nil {
		return Board{}, c.err
	}
	board.UpdatedAt = tx.Now
	return board, boardRecords.save(tx, &board)
}

// boardToChange lets a request replace a damaged setting, and never drops one that it does not name.
func (tx *Tx) boardToChange(id string, in SettingsParams) (Board, error) {
	found, err := boardRecords.find(tx, id)
	if errors.As(err, new(Damage)) {
		var replaced []string
		for column, given := range map[string]bool{
			"default_workspace_json": in.DefaultWorkspace != nil, "orchestration_json": in.Orchestration != nil,
		} {
			if given {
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

func (c *checker) appearance(board *Board, in SettingsParams) {
	board.Name = cmp.Or(c.text("name", in.Name, 120), board.Name)
	board.Description = cmp.Or(c.text("description", in.Description, 1000), board.Description)
	board.Icon = cmp.Or(c.text("icon", in.Icon, 40), board.Icon)
	board.Color = cmp.Or(c.text("color", in.Color, 40), board.Color)
	if in.ClearAppearance.Given && in.ClearAppearance.Value == nil {
		c.fail("clearAppearance must be a list")
	}
	for _, field := range in.ClearAppearance.Value {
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

func (c *checker) orchestration(o *Orchestration, in orchestrationFields) {
	o.AutoDecompose = cmp.Or(in.AutoDecompose.Bool(), o.AutoDecompose)
	if in.PerDispatch.Valid {
		o.AutoDecomposePerDispatch = min(max(in.PerDispatch.Or(0), 1), 20)
	}
	o.DefaultAssignee = cmp.Or(c.text("defaultAssignee", in.DefaultAssignee, 120), o.DefaultAssignee)
	o.OrchestratorProfile = cmp.Or(c.text("orchestratorProfile", in.OrchestratorProfile, 120), o.OrchestratorProfile)
}

// ArchiveBoardParams are those of [Tx.ArchiveBoard].
type ArchiveBoardParams struct {
	Named
	WithArchived
}

// ArchiveBoard archives a board, or brings it back. Its cards stay as they are.
func (tx *Tx) ArchiveBoard(in ArchiveBoardParams) (Board, error) {
	return tx.UpsertBoard(SettingsParams{Named: in.Named, WithArchived: WithArchived{cmp.Or(in.Archived, param.On)}})
}

// DeleteBoard removes the settings and subscriptions of a board that has no cards.
func (tx *Tx) DeleteBoard(in Named) (Deletion, error) {
	var c checker
	id := cmp.Or(c.board(in.ID), defaultBoard)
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
