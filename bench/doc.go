// Package bench measures whole remit processes against a peer in the same run. Start it with make bench.
package bench
