package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	firstGCPercent = 1000
	lazyGCPercent  = 250
	eagerGCPercent = 50
	// garbageAllowance is where the time that is saved stops being worth the memory.
	garbageAllowance = 64 << 20
)

// collectSeldom suits a process that ends soon. A small job ends before the first collection, after which then runs.
func collectSeldom(then func()) {
	debug.SetGCPercent(firstGCPercent)
	afterCollection(then)
}

// collectLazily saves a quarter of the time on a large board.
func collectLazily() { debug.SetGCPercent(lazyGCPercent) }

// collectWithinAllowance sets, after each collection, how far the heap may grow until the next.
func collectWithinAllowance() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * garbageAllowance / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(percent, eagerGCPercent), lazyGCPercent)))
	afterCollection(collectWithinAllowance)
}

// afterCollection drops an object that holds a pointer, since those are freed one by one.
func afterCollection(then func()) {
	runtime.AddCleanup(new(*int), func(then func()) { then() }, then)
}
