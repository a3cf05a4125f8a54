package matfile

import (
	"bytes"
	"slices"
	"testing"
)

func TestLargeArrayIsReadInPieces(t *testing.T) {
	want := Array{Shape: []int{2, sharedElements + 7}, Data: make([]float64, 2*sharedElements+14)}
	for i := range want.Data {
		want.Data[i] = float64(i)
	}
	var file bytes.Buffer
	if err := WriteNPY(&file, want); err != nil {
		t.Fatal(err)
	}
	got, err := decodeNPY(bytes.NewReader(file.Bytes()), int64(file.Len()), MaxElements)
	if err != nil || !slices.Equal(got.Data, want.Data) {
		t.Errorf("the numbers differ, or there is an error: %v", err)
	}
}
