package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// easeCollector lets the heap grow 1 MB further after each collection but the first few, unless GOGC is set. Searches in interval
// arithmetic make much garbage and keep little, and would spend a quarter of their time collecting.
func easeCollector(collections int) {
	const few, mostMB, leastHeap = 6, 24, 8 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	runtime.AddCleanup(new([32]byte), func(collections int) {
		headroom := uint64(min(max(collections-few, 0), mostMB)) << 20
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(100 + int(100*headroom/max(live[0].Value.Uint64(), leastHeap)))
		easeCollector(collections + 1)
	}, collections)
}
