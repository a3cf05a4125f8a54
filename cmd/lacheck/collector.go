package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// easeCollector lets a small heap grow a little further after each collection, unless GOGC is set. Searches in interval
// arithmetic make much garbage and keep little, and would spend a quarter of their time collecting. A short run is left alone.
func easeCollector(headroom uint64) {
	const step, most, leastHeap = 1 << 20, 24 << 20, 8 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	runtime.AddCleanup(new([32]byte), func(headroom uint64) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(100 + int(100*headroom/max(live[0].Value.Uint64(), leastHeap)))
		easeCollector(min(headroom+step, most))
	}, headroom)
}
