package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	firstGCPercent = 1000
	lazyGCPercent  = 250
)

// collectSeldom suits a process that ends soon. A small job ends before the first collection, after which then runs.
func collectSeldom(then func()) {
	debug.SetGCPercent(firstGCPercent)
	afterCollection(then)
}

// collectLazily saves a quarter of the time on a large board.
func collectLazily() { debug.SetGCPercent(lazyGCPercent) }

// pace bounds the garbage between two collections by an allowance, within two shares of the live heap.
type pace struct{ allowance, leastPercent, mostPercent uint64 }

var (
	// batchPace has the allowance at which the time that is saved stops being worth the memory.
	batchPace = pace{64 << 20, 50, lazyGCPercent}
	// tightPace is Go's own until the heap is large.
	tightPace = pace{24 << 20, 25, 100}
)

// keep sets, after each collection, how far the heap may grow until the next.
func (p pace) keep() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * p.allowance / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(percent, p.leastPercent), p.mostPercent)))
	afterCollection(p.keep)
}

// afterCollection drops an object that holds a pointer, since those are freed one by one.
func afterCollection(then func()) {
	runtime.AddCleanup(new(*int), func(then func()) { then() }, then)
}
