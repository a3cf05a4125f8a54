package expr

import "testing"

func BenchmarkNormals(b *testing.B) {
	for b.Loop() {
		normals(1, 4_000_000)
	}
}
