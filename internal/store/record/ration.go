package record

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/remit/remit/internal/openclaw/statedir"
)

// allowance is how many records may be written at once, and how soon one more may follow.
type allowance struct {
	burst int
	every time.Duration
}

var (
	forOneRefusal = allowance{10, time.Hour}
	forOneKind    = allowance{100, 10 * time.Minute}
	forOneAgent   = allowance{2000, 2 * time.Minute}
)

const (
	maxShares = 8192
	// A longer record counts as several.
	usualBytes = 1024
)

// Ration records the refused calls of sessions that have no card. Those come without end, from a job that runs each
// minute or a chat that is only observed, so each refusal, each kind and each agent has only a share of the record.
type Ration struct {
	mu     sync.Mutex
	shares *lru.Cache[[sha256.Size]byte, *share]
}

type share struct {
	left *rate.Limiter
	// Of its last record:
	id, turn string
	time     time.Time
}

// NewRation gives one that is safe for concurrent use.
func NewRation() *Ration {
	shares, _ := lru.New[[sha256.Size]byte, *share](maxShares) // only a size below 1 is refused
	return &Ration{shares: shares}
}

// Append is [Append], if the refusal is new to its turn and has room. Otherwise it gives the id of the last record that
// says the same, which may be none.
func (r *Ration) Append(ctx context.Context, state statedir.State, refusal Record) (id string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	turn, anywhere := fmt.Sprintf("%.1024q %.1024q", refusal.SessionKey, refusal.RunID), refusal
	anywhere.SessionKey, anywhere.RunID, anywhere.Caller = "", "", ""
	said := substance(anywhere)
	same := r.shareOf(said, forOneRefusal)
	if same.turn == turn && now.Sub(same.time) < forOneRefusal.every {
		return same.id, nil
	}
	alike, agent := r.shareOf(kindOf(refusal), forOneKind), r.shareOf(refusal.Agent, forOneAgent)
	spared := 0.0
	if alike.left.TokensAt(now) < float64(forOneKind.burst) {
		spared = float64(forOneAgent.burst) / 2 // for the kinds that have yet to be seen
	}
	if same.left.TokensAt(now) < 1 || alike.left.TokensAt(now) < 1 || agent.left.TokensAt(now) < spared+1 {
		return same.id, nil
	}
	id, err = Append(ctx, state, refusal)
	if err != nil {
		return "", err
	}
	same.id, same.turn, same.time = id, turn, now
	same.left.ReserveN(now, 1)
	alike.left.ReserveN(now, 1)
	agent.left.ReserveN(now, 1+len(said)/usualBytes)
	return id, nil
}

// kindOf goes by the grants that would answer a refusal, or else by its folder.
func kindOf(refusal Record) string {
	var folder string
	if len(refusal.Wanted) == 0 && len(refusal.Paths) > 0 {
		folder = path.Dir(refusal.Paths[0])
	}
	return fmt.Sprintln(refusal.Agent, refusal.Tool, refusal.Codes(), refusal.Wanted, folder)
}

func (r *Ration) shareOf(what string, of allowance) *share {
	key := sha256.Sum256([]byte(what))
	found, known := r.shares.Get(key)
	if !known {
		found = &share{left: rate.NewLimiter(rate.Every(of.every), of.burst)}
		r.shares.Add(key, found)
	}
	return found
}
