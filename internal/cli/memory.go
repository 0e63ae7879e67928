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
	percent := 100 * garbageAllowance / max(liveBytes(), 1)
	debug.SetGCPercent(int(min(max(percent, eagerGCPercent), lazyGCPercent)))
	afterCollection(collectWithinAllowance)
}

// collectWithinLimit suits a process that is small until it holds the states of many files. The limit gives way to
// a heap that needs more, since the collector would otherwise never rest.
func collectWithinLimit() {
	const limit, runtimesOwn = 72 << 20, 12 << 20
	live := int64(liveBytes())
	debug.SetMemoryLimit(max(limit, live+live/3+runtimesOwn))
	afterCollection(collectWithinLimit)
}

func liveBytes() uint64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}

// afterCollection drops an object that holds a pointer, since those are freed one by one.
func afterCollection(then func()) {
	runtime.AddCleanup(new(*int), func(then func()) { then() }, then)
}
