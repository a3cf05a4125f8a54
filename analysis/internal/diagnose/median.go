package diagnose

import "slices"

// median takes a time that is linear in the number of values, which are not NaN.
func median(values []float64) float64 {
	var few [8]float64
	own, middle := append(few[:0], values...), len(values)/2
	if selectRank(own, middle); len(own)%2 == 1 {
		return own[middle]
	}
	return (own[middle] + slices.Max(own[:middle])) / 2
}

// selectRank is Hoare's selection. It moves the value of that rank to its place, with none larger before it.
func selectRank(values []float64, rank int) {
	for first, last := 0, len(values)-1; first < last; {
		pivot, i, j := values[rank], first, last
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < rank {
			first = i
		}
		if rank < i {
			last = j
		}
	}
}
