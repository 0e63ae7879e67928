package legacygen

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"

	"github.com/google/uuid"
)

// Several scripts, so that text takes one to four bytes a character.
var words = strings.Fields(`add audit merge plan deploy renew search import batch worker secret replica
	summary test release account payment archive column timeout
	план налаштування повідомлення ทดสอบ ข้อมูล 検索 Prüfung 📦`)

// dice is the one source of chance.
type dice struct {
	*rand.Rand
	stream *rand.ChaCha8
	seed   uint64
}

func newDice(seed uint64) dice {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	stream := rand.NewChaCha8(key)
	return dice{Rand: rand.New(stream), stream: stream, seed: seed}
}

func (d dice) id() string { return uuid.Must(uuid.NewRandomFromReader(d.stream)).String() }

// cardID depends on the index alone, so that a link to an earlier card needs no list of ids.
func (d dice) cardID(index int) string {
	name := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, d.seed), uint64(index))
	return uuid.NewSHA1(uuid.Nil, name).String()
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

// few is an exponential draw with this mean, rounded down and capped.
func (d dice) few(mean float64, most int) int { return min(most, int(d.ExpFloat64()*mean)) }

func (d dice) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) text(fewest, most int) string {
	chosen := make([]string, d.between(fewest, most))
	for i := range chosen {
		chosen[i] = d.oneOf(words...)
	}
	return strings.Join(chosen, " ")
}

func (d dice) labels() []string {
	labels := []string{}
	for _, i := range d.Perm(len(words))[:d.between(0, 4)] {
		labels = append(labels, words[i])
	}
	return labels
}

func (d dice) bytes(n int) []byte {
	content := make([]byte, n)
	_, _ = d.stream.Read(content) // never fails
	return content
}

type share struct {
	value  string
	weight int
}

func (d dice) weighted(shares []share) string {
	total := 0
	for _, s := range shares {
		total += s.weight
	}
	i := 0
	for left := d.IntN(total); left >= shares[i].weight; i++ {
		left -= shares[i].weight
	}
	return shares[i].value
}
