package analysis

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"lacheck/theorems"
)

func float32File(t *testing.T, shape string, values ...float32) string {
	header := fmt.Sprintf("%-117s\n", "{'descr': '<f4', 'fortran_order': False, 'shape': "+shape+", }")
	data, err := binary.Append([]byte("\x93NUMPY\x01\x00\x76\x00"+header), binary.LittleEndian, values)
	if err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "data.npy", string(data))
}

func TestImportedDataGivesWhatTheGameGives(t *testing.T) {
	game := Input{Text: "min x max y: 0.05*x^2 + x*y - 0.02*y^2"}
	field := Input{Jacobian: writeFile(t, "H.csv", "0.1,1\n-1,0.04\n"), Of: OfField, Players: []int{1, 1}}
	for _, method := range []string{"gd", "gd_alt(steps=[1,3])", "ogd", "cgd(lr=[0.1,0.2])"} {
		o := Options{Method: method, K: []int{5, 9}, KMax: 50}
		sameRanges(t, method, &onlyPoint(t, field, o).Ranges, &onlyPoint(t, game, o).Ranges, 1e-9)
	}
	o := Options{K: []int{5, 9}, KMax: 50}
	step := Input{Jacobian: writeFile(t, "J.csv", "0.99,-0.1\n0.1,0.996\n"), Of: OfStep}
	sameRanges(t, "step", &onlyPoint(t, step, o).Ranges, &onlyPoint(t, game, o).Ranges, 1e-9)
}

func TestAVerdictMustSurviveTheRoundingOfItsType(t *testing.T) {
	// The eigenvalues are complex only by the last bit of one entry.
	const entry = -1 - 0x1p-23
	text := onlyPoint(t, Input{Jacobian: writeFile(t, "H.txt", fmt.Sprintf("3 1\n%.23f 1\n", entry)), Of: OfField}, Options{KMax: 5})
	single := onlyPoint(t, Input{Jacobian: float32File(t, "(2, 2)", 3, 1, entry, 1), Of: OfField}, Options{KMax: 5})
	if text.Theorem5.Verdict != theorems.Holds || single.Theorem5.Verdict != theorems.Undecided {
		t.Errorf("as text it %s, as float32 it %s", text.Theorem5.Verdict, single.Theorem5.Verdict)
	}
	wantNear(t, "radius", single.Radius, text.Radius.Float64(), 1e-14)

	nearlySingular := onlyPoint(t, Input{Bilinear: float32File(t, "(2, 2)", 1, 1, 1, 1+0x1p-23)}, Options{KMax: 5})
	if nearlySingular.Corollary7.Verdict != theorems.Undecided {
		t.Errorf("a singular value of one rounding gives %+v", nearlySingular.Corollary7)
	}
}

func TestAPartialListRefutesButDoesNotProve(t *testing.T) {
	in := Input{Eigenvalues: writeFile(t, "z.txt", "0.3j\n-0.3j\n"), Of: OfField, Partial: true}
	for _, method := range []string{"gd(lr=1)", "gd(lr=1, momentum=0.01)"} {
		for alpha, want := range map[string]theorems.Verdict{"0.5": theorems.Undecided, "0.9": theorems.Fails} {
			p := onlyPoint(t, in, Options{Method: method, K: []int{6}, Alpha: alpha, KMax: 10})
			if p.Verdict != want || p.Evidence != Partial || len(p.Windows) > 0 || p.Best != nil {
				t.Errorf("%s, α = %s: %s with windows %v", method, alpha, p.Verdict, p.Windows)
			}
		}
	}
}

func TestASymmetricFieldGetsANote(t *testing.T) {
	r, err := Analyze(Input{Jacobian: writeFile(t, "H.txt", "0 1\n1 0\n"), Of: OfField}, Options{})
	if err != nil || len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "minus sign") {
		t.Errorf("%v, %+v", err, r)
	}
}
