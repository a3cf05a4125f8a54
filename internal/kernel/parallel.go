package kernel

import (
	"sync"
	"sync/atomic"
	"time"

	"lacheck/internal/parallel"
	"lacheck/internal/slice"
)

const (
	maxParts = 64

	// spinTime is how long a thread spins before it sleeps. Waking one costs as much as a
	// mid-sized product, and a factorization asks for thousands of those in a row.
	spinTime = 300 * time.Microsecond
)

// A job is the work of one call to Parallel.
type job struct {
	work           func(part int)
	parts, workers int
	claimed        atomic.Uint64 // one bit a part
	left           atomic.Int32
	done           sync.WaitGroup
	cause          atomic.Pointer[any] // of the first panic
}

var (
	current atomic.Pointer[job]
	awake   [maxParts]atomic.Bool
)

// Parallel calls work(0) to work(parts-1), for at most 64 parts, on all cores. While the
// cores serve one call, other calls, nested or concurrent, stay on their own goroutines.
// A panic in work is raised again on the caller's goroutine, once no part is running.
func Parallel(parts int, work func(part int)) {
	mustFit(parts <= maxParts)
	if parts > 1 && threads() > 1 {
		j := &job{work: work, parts: parts, workers: min(parts, threads())}
		j.left.Store(int32(parts))
		j.done.Add(1)
		if current.CompareAndSwap(nil, j) {
			j.lead()
			return
		}
	}
	for part := range parts {
		work(part)
	}
}

// Alone runs work without help from other cores, which would gain it less than moving its data between their caches costs.
func Alone(work func()) {
	if current.CompareAndSwap(nil, &unshared) {
		defer current.Store(nil)
	}
	work()
}

var unshared job // it has no workers

// threads returns how many threads a call to Parallel would get now.
func threads() int {
	if current.Load() != nil {
		return 1
	}
	return min(parallel.Cores(), maxParts)
}

func (j *job) lead() {
	defer current.Store(nil)
	for id := 1; id < j.workers; id++ {
		if !awake[id].Load() && !awake[id].Swap(true) {
			go serve(id)
		}
	}
	j.run(0)
	if !spinUntil(func() bool { return j.left.Load() == 0 }) {
		j.done.Wait()
	}
	if cause := j.cause.Load(); cause != nil {
		panic(*cause)
	}
}

// run does every part that is still free, so a late thread delays nobody. A worker starts
// at the same place in each job, where it finds its data still in its cache.
func (j *job) run(worker int) {
	first := worker * j.parts / j.workers
	for i := range j.parts {
		part := (first + i) % j.parts
		if bit := uint64(1) << part; j.claimed.Or(bit)&bit == 0 {
			j.do(part)
		}
	}
}

func (j *job) do(part int) {
	defer func() {
		if cause := recover(); cause != nil {
			j.cause.CompareAndSwap(nil, new(cause))
		}
		if j.left.Add(-1) == 0 {
			j.done.Done()
		}
	}()
	j.work(part)
}

// serve works on jobs until none has come for a while.
func serve(worker int) {
	defer awake[worker].Store(false)
	var last, next *job
	for spinUntil(func() bool {
		next = current.Load()
		return next != nil && next != last && worker < next.workers
	}) {
		next.run(worker)
		last = next
	}
}

func spinUntil(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > spinTime {
			return false
		}
	}
	return true
}

// Parts returns how many parts, a power of two up to 16, to cut work into so that each
// has at least grain of it. It does not depend on the machine.
func Parts(work, grain int) int {
	parts := 1
	for parts < 16 && work >= 2*parts*grain {
		parts *= 2
		grain *= 2 // more threads cost more to gather
	}
	return parts
}

// Span returns one of parts near-equal pieces of [0, n), cut at multiples of align.
func Span(n, align, part, parts int) (lo, hi int) {
	units := slice.Chunks(n, align)
	return min(n, units*part/parts*align), min(n, units*(part+1)/parts*align)
}
