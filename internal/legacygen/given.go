package legacygen

import (
	"context"
	"errors"
)

// WriteCards is [Write] for given cards: a JSON array of them, each with an id and a createdAt.
func WriteCards(ctx context.Context, stateDir string, cards []byte) error {
	db, err := createSidecar(ctx, stateDir)
	if err != nil {
		return err
	}
	if _, err = db.ExecContext(ctx, schema); err == nil {
		_, err = db.ExecContext(ctx, `
			INSERT INTO plugin_state_entries
			SELECT 'workboard', 'workboard.cards', value ->> 'id', json_object('version', 1, 'card', value), value ->> 'createdAt', NULL
			FROM json_each(?)`, string(cards))
	}
	return errors.Join(err, db.Close())
}
