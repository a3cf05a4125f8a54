package analysis

import (
	"runtime"
	"sync"
)

// workers runs jobs, as many at a time as there are cores.
type workers struct {
	busy chan struct{}
	all  sync.WaitGroup
}

func newWorkers() *workers { return &workers{busy: make(chan struct{}, runtime.GOMAXPROCS(0))} }

// do starts a job as soon as a core is free.
func (w *workers) do(job func()) {
	w.busy <- struct{}{}
	w.all.Go(func() {
		job()
		<-w.busy
	})
}

func (w *workers) wait() { w.all.Wait() }
