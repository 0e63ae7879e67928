package container

import "context"

// Version is the engine's release. It is empty behind a proxy that withholds it.
func (e *Engine) Version(ctx context.Context) (string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.info == nil {
		if err := e.ask(ctx, e.describe); err != nil {
			return "", err
		}
	}
	return e.info.ServerVersion, nil
}
