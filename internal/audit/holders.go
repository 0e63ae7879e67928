package audit

import (
	"cmp"
	"maps"
	"slices"
)

// Power is what an entry of the access map lets its holder do. The strongest comes first.
type Power int

// The powers of a holder over a path.
const (
	WritesDirectly Power = iota
	WritesThroughOthers
	WritesInside // it reads the path, and writes only something inside it
	ReadsDirectly
	ReadsThroughOthers
	AlsoReads // the entry only reads, and its holder writes by another
)

// Writes reports whether those who have the power count as writers.
func (p Power) Writes() bool { return p <= WritesInside }

// PowerOf gives the power of one entry by itself.
func PowerOf(a Access) Power {
	switch direct := len(a.Route) == 0; {
	case a.Writable && direct:
		return WritesDirectly
	case a.Writable:
		return WritesThroughOthers
	case a.WritableBelow:
		return WritesInside
	case direct:
		return ReadsDirectly
	}
	return ReadsThroughOthers
}

// Total counts holders, each once.
type Total struct {
	Holders, Writers int
	// AtLeast is true when both may be too low, since the map does not list every way to the path.
	AtLeast bool
}

// Total counts the holders of all that a review is about.
func (r Result) Total() Total {
	total := r.strongest(r.everyEntry()).total()
	total.AtLeast = r.Evidence.Routes != AllRoutes
	return total
}

// powers has the strongest power of each holder.
type powers map[Subject]Power

func (p powers) total() Total {
	total := Total{Holders: len(p)}
	for _, power := range p {
		if power.Writes() {
			total.Writers++
		}
	}
	return total
}

// Peers are the holders that have one power.
type Peers struct {
	Power Power
	// Holders has each one's entries, as indexes of [Result.Access].
	Holders [][]int
}

// Holders sorts the holders of all that a review is about, direct writers first.
func (r Result) Holders() []Peers {
	entries := r.everyEntry()
	return r.byPower(entries, r.strongest(entries))
}

// byPower puts each holder under its strongest power. The entries by which a writer only reads are set apart.
func (r Result) byPower(entries []int, strongest powers) (all []Peers) {
	type row struct {
		holder Subject
		power  Power
	}
	rows := map[row][]int{}
	for _, i := range entries {
		a := r.Access[i]
		at := row{unnamed(a.Holder), strongest[unnamed(a.Holder)]}
		if at.power < WritesInside && !a.Writable {
			at.power = AlsoReads
		}
		rows[at] = append(rows[at], i)
	}
	for _, at := range slices.SortedFunc(maps.Keys(rows), func(a, b row) int {
		return cmp.Or(cmp.Compare(a.power, b.power), cardsLast(a.holder, b.holder), compareSubjects(a.holder, b.holder))
	}) {
		if len(all) == 0 || all[len(all)-1].Power != at.power {
			all = append(all, Peers{Power: at.power})
		}
		slices.SortStableFunc(rows[at], r.compareEntries)
		peers := &all[len(all)-1]
		peers.Holders = append(peers.Holders, rows[at])
	}
	return all
}

// cardsLast keeps a crowd of cards from burying the few other holders.
func cardsLast(a, b Subject) int {
	switch {
	case (a.Kind == "card") == (b.Kind == "card"):
		return 0
	case a.Kind == "card":
		return 1
	}
	return -1
}

func (r Result) compareEntries(i, j int) int {
	return cmp.Compare(PowerOf(r.Access[i]), PowerOf(r.Access[j]))
}

func (r Result) strongest(entries []int) powers {
	strongest := powers{}
	for _, i := range entries {
		holder, power := unnamed(r.Access[i].Holder), PowerOf(r.Access[i])
		known, listed := strongest[holder]
		if !listed || power < known {
			strongest[holder] = power
		}
	}
	return strongest
}

func (r Result) everyEntry() []int {
	entries := make([]int, len(r.Access))
	for i := range entries {
		entries[i] = i
	}
	return entries
}
