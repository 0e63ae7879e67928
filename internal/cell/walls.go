package cell

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/policy"
)

// Question names what [Walls] asks, for [policy.Prepare].
const Question = "access.walls"

var askWalls = policy.NewQuestion[input.WallFacts, input.Walls](Question)

// Walls asks the model what is in a sandbox. The answer is remembered and shared, so do not change it.
func Walls(ctx context.Context, facts input.WallFacts) (input.Walls, error) {
	return askWalls.Ask(ctx, facts)
}

// keptAnswer is a cache, and may be deleted at any time.
type keptAnswer struct {
	store.Header
	// Key is the digest of the rules and of the facts, which are all that the answer depends on.
	Key   string      `json:"key"`
	Walls input.Walls `json:"walls"`
}

var (
	keptFormat  = store.Format{Version: 1, Hot: true}
	rulesDigest = sync.OnceValue(policy.New().Digest)
)

// keptWalls is [Walls] for a process that runs one command, where compiling the rules would take longer than all
// the rest. The session's latest answer is kept on disk.
func (c *Cell) keptWalls(ctx context.Context, facts input.WallFacts) (input.Walls, error) {
	sum := sha256.New()
	if err := json.MarshalWrite(sum, &facts, lenient.JSON); err != nil {
		return input.Walls{}, err
	}
	path, key := filepath.Join(c.dir, "walls.json"), fmt.Sprintf("%s %x", rulesDigest(), sum.Sum(nil))
	var kept keptAnswer
	if keptFormat.Read(path, &kept) == nil && kept.Key == key {
		return kept.Walls, nil
	}
	walls, err := Walls(ctx, facts)
	if err == nil {
		_ = keptFormat.Write(path, &keptAnswer{Key: key, Walls: walls}) // without it the next command is only slower
	}
	return walls, err
}
