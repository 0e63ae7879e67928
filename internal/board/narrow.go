package board

import (
	"reflect"
	"time"
)

// Narrow gives a card another authority, unless it runs or is no longer as it was judged. It reports whether it did.
// It writes the card's own row and no event, so that a whole board takes little time under the lock.
func (tx *Tx) Narrow(judged WorkOrder, access *WorkspaceAccess, at time.Time) (bool, error) {
	found, err := workOrders(tx.ctx, tx.conn, "id = ? AND status != 'running'", judged.ID)
	if err != nil || len(found) == 0 {
		return false, err
	}
	if now := found[0]; now.AgentID != judged.AgentID || !reflect.DeepEqual(now.Workspace, judged.Workspace) || !reflect.DeepEqual(now.Access, judged.Access) {
		return false, nil
	}
	text, err := Marshal(access)
	if err != nil {
		return false, err
	}
	_, err = tx.exec(`UPDATE workboard_cards SET updated_at = max(?, updated_at + 1),
		automation_json = json_set(coalesce(nullif(CAST(automation_json AS TEXT), ''), '{}'), '$.workspaceAccess', json(?)) WHERE id = ?`, at.UnixMilli(), string(text), judged.ID)
	return err == nil, err
}
