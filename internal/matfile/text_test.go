package matfile

import (
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func decodeString(content string) (Array, error) {
	return decode(io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), "", "")
}

func describe(a Array) string {
	if a.Imag != nil {
		return fmt.Sprint(a.Shape, a.Data, a.Imag)
	}
	return fmt.Sprint(a.Shape, a.Data)
}

func utf16(text string) string {
	return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

const (
	coordinate = "%%MatrixMarket matrix coordinate "
	octave     = "# Created by Octave\n# name: A\n# type: "
)

// readable maps each array to files that hold it.
var readable = map[string][]string{
	"[2 2] [1 0.5 -0.25 1.5]": {
		"1,0.5\n-0.25,1.5\n", "1, 0.5\r-0.25, 1.5", " 1\t.5\t\n-.25\t+1.5\t\n", "1|0.5\n−0.25|1.5\n", "1 , 0.5\n-0.25 , 1.5\n",
		"# A\n1.0e+00 5.0e-01 # first\n% second\n  -2.5D-01\t 1.5e+00\n",
		"\ufeff1;0,5\r\n-0,25;1,5\r\n;\r\n", "1;0.5\n-0.25;1.5\n", "1 0,5\n-0,25 1,5\n", "1,\"0,5\"\n\"-0,25\",\"1,5\"\n",
		utf16("1\t0.5\r\n-0.25\t1.5\r\n"), "gr\xf6\xdfe,b\n1,0.5\n-0.25,1.5\n", "```csv\n1,0.5\n-0.25,1.5\n```\n",
		"sep=;\n1;0,5\n-0,25;1,5\n", "a,b\n1,0.5\n\n,\n-0.25,1.5\n", "a,b,\n1,0.5,\n-0.25,1.5,\n", "\"a, \"\"first\"\"\",b\n1,0.5\n-0.25,1.5\n",
		"Coupling matrix of the game\n1 0.5\n-0.25 1.5\n", "Run 7,,\nExported,2025-01-31,\n,,\n,1,0.5\n,-0.25,1.5\n",
		"2x2 coupling matrix\n1,0.5\n-0.25,1.5\n", octave + "matrix\n# rows: 2\n# columns: 2\n 1 0.5\n -0.25 1.5\n\n\n",
		",0,1\n0,1.0,0.5\n1,-0.25,1.5\n", "Title\n;0;1\n7;1,0;0,5\n3;-0,25;1,5\n", "k,0,1\n0,1.0,0.5\n1,-0.25,1.5\n",
		"      0    1\n0  1.00  0.5\n1 -0.25  1.5\n", "      a    b\n0  1.00  0.5\n1 -0.25  1.5\n",
		",a,b\n2025-01-01,1,0.5\n2025-01-02,-0.25,1.5\n", "index,a,b\n0,1,0.5\n1,-0.25,1.5\n", "#,a,b\n1,1,0.5\n2,-0.25,1.5\n",
		"row one,1,0.5\nrow two,-0.25,1.5\n", "Row,a,b\nx1,1,0.5\nx2,-0.25,1.5\n",
		"\"\",\"V1\",\"V2\"\n\"1\",1,0.5\n\"2\",-0.25,1.5\n", "\"V1\" \"V2\"\n\"1\" 1 0.5\n\"2\" -0.25 1.5\n",
		"V1 V2\n1 1 0.5\n2 -0.25 1.5\n", "      [,1] [,2]\n[1,]  1.00  0.5\n[2,] -0.25  1.5\n",
		coordinate + "real general\n% A\n2 2 4\n1 1 1\n2 1 -0.25\n\n1 2 0.5\n2 2 1.5\n",
		"%%matrixmarket MATRIX array real general\r\n2 2\r\n1\r\n-0.25\r\n0.5\r\n1.5\r\n",
	},
	"[2 2] [0 1 -1 0]": {
		"0,1\n-1,0\n", "0.0,1\n-1.0,0.0\n", "a,b\n0,1\n-1,0\n",
		coordinate + "integer skew-symmetric\n2 2 1\n2 1 -1\n", "%%MatrixMarket matrix array real skew-symmetric\n2 2\n-1\n",
	},
	"[2 2] [0 1 1 0]":       {"0 1\n1 0\n", coordinate + "pattern symmetric\n2 2 1\n2 1\n", "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n"},
	"[2 2] [0 1 -0.5 0.25]": {"0,1\n-0.5,0.25\n"},
	"[2 2] [1 5 2 7]":       {"1,5\n2,7\n", "My matrix\n1 5\n2 7\n", "a,b\n1,5\n2,7\n"},
	"[1 2] [1.234 5.678]":   {"1.234,5.678", "1,234;5,678"},
	"[2] [0 0.5]":           {"0.0\n0.5\n", "0\n.5\n", "Title\n\"\"\nvalue\n0\n0.5\n", ",0\n0,0.0\n1,0.5\n", "Values at step 500\n0\n\n0.5\n", "0;\n0,5;\n", coordinate + "real general\n2 1 1\n2 1 0.5\n"},
	"[3] [0 1 0.5]":         {"0\n1\n0.5\n", "\t0\n0\t0.0\n1\t1.0\n2\t0.5\n", ",0\n7,0.0\n2,1.0\n4,0.5\n", ",x\n0,0.0\n1,1.0\n2,0.5\n"},
	"[3] [0 1 0]":           {"0\n1\n0\n"},
	"[2] [0 1] [0 2]":       {"0\n1+2j\n", "0\n1+2i\n", "0j\n(1+2j)\n"},
	"[2] [1 0.5] [2 -0.001]": {
		" (1.0e+00+2.0e+00j)\n (5.0e-01-1.0e-03j)\n", "(1+2j)\n(0.5+-1e-3j)\n", "1+2i\n0.5-0.001i\n", "1.0 + 2.0i\n0.5 - 0.001i\n",
		"\"\",\"x\"\n\"1\",1+2i\n\"2\",0.5-1e-03i\n", "%%MatrixMarket matrix array complex general\n2 1\n1 2\n0.5 -1e-3\n",
	},
	"[2 2] [1 0 0 2] [0 -3 3 0]": {"1,-3j\n3j,2\n", "1 + 0i   0 - 3i\n0 + 3i   2 + 0i\n", coordinate + "complex hermitian\n2 2 3\n1 1 1 0\n2 1 0 3\n2 2 2 0\n"},
}

// refused maps files to what the message must say.
var refused = map[string]string{
	"":                                "no numbers",
	"a,b\n# 1,2\n":                    "no numbers",
	"1,2\n3\n":                        "line 2: the row has 1 values, but line 1 has 2",
	"1\n2,3\n4,5\n":                   "line 2: the row has 2",
	"a,1\nb,2,3\nc,4,5\n":             "line 2: the row has 2",
	"1,2x\n3,4\n":                     `line 1, column 2: "2x" is not a number`,
	"1,2,ok\n3,4,ok\n":                "remove this column",
	"x,2\n3,4\n":                      `line 1, column 1: "x" is not a number`,
	"x,y,3\n3,4,5\n":                  `line 1, column 1: "x"`,
	"1,2\n3,4\nTotal,6\n":             `line 3, column 1: "Total"`,
	"1,2\n3,4\nThe end\n":             "start it with #",
	"value\nabout 1\n2\n3\n":          "line 2",
	"１.５\n2\n":                        "line 1",
	"1.5.0\n2\n":                      "line 1",
	"nan,nan\n1,2\n":                  `"nan" is not a finite number`,
	"NA\n1\n":                         "not a finite number",
	"1,2\n-Inf,3\n":                   "not a finite number",
	"(nan+nanj)\n(1+2j)\n":            "not a finite number",
	"1,2\n#N/A,3\n4,5\n":              `line 2, column 1: "#N/A"`,
	"1 #DIV/0!\n2 #DIV/0!\n":          "not a finite number",
	"1,,2\n3,4,5\n":                   "line 1, column 2: the value is missing",
	",1\n-1,0.2\n":                    "line 1, column 1: the value is missing",
	",0\n1,0.2\n":                     "line 1, column 1: the value is missing",
	",0.5,2\n1,2,3\n":                 "line 1, column 1: the value is missing",
	"a,b,c\n1,2,\n3,4,\n":             "line 2, column 3: the value is missing",
	",0,1\n0,1.0,\n1,2.0,\n":          "the value is missing",
	",x,y\na,,\nb,1,2\n":              "line 2, column 2: the value is missing",
	"x\n\"\"\n2.5\n":                  "line 2, column 1: the value is missing",
	"x\n1.5\n\"\"\n2.5\n":             "line 3, column 1: the value is missing",
	"0,1\n1.0,0.5\n-0.25,1.5\n":       "header=False",
	"0,1,2\n1,0,0\n0,1,0\n0,0,1\n":    "header=False",
	"0\n0.3\n0.12\n0.05\n":            "line 1: the 0 may be a number or the header",
	"0\r\n-1e-05\r\n":                 "header=False",
	"0\n(0.1+1j)\n2j\n":               "header=False",
	"0,0.3\n1,0.12\n2,0.05\n":         "index=False",
	"0\n1.0\n0.5\n":                   "header=False",
	"0,1.0,0.5\n1,-0.25,1.5\n":        "index=False",
	"My matrix\n1 0 0\n2 5 1\n":       "may be an index or data",
	"1.234;2\n3;4\n":                  `"1.234" may have a decimal mark or a thousands separator`,
	"1,234\t2\n3\t4\n":                "thousands separator",
	"1,5;2.5\n":                       "one decimal mark",
	"\"1,234.5\",2\n":                 "thousands separators",
	"1,5\n0,05\n":                     `line 2: "0,05" may be two numbers`,
	"1,0\n-0,25\n":                    `line 2: "-0,25" may be two numbers`,
	"0;1,0\n1;-0,25\n":                "index=False",
	"i,a,b\n0,1.0,0.5\n1,-0.25,1.5\n": "may be an index or data",
	",a,b\nr,1,2\ns,3,4\nTotal,4,6\n": `line 4, column 1: "Total" may be a summary`,
	"a,b,Sum\n1,2,3\n3,4,7\n":         `the column "Sum" may be a summary`,
	"[[1, 2], [3, 4]]":                "no brackets",
	"(0.25),1\n":                      "not a number",
	"0x10,1_0\n1,2\n":                 "not a number",
	"1e999\n":                         "range of float64",
	"1e-999999999\n":                  "range of float64",
	"1\n" + strings.Repeat("1", 6e3):  "limit",
	"1\x002\x00":                      "neither UTF-8 text",
	"MATLAB 5.0 MAT-file":             "writematrix",
	"\x1f\x8b\x08":                    "gzip",

	octave + "diagonal matrix\n# rows: 2\n# columns: 2\n1\n2\n": `type "diagonal matrix"`,
	octave + "sparse matrix\n# nnz: 2\n1 1 3\n2 2 4\n":          "full(A)",
	octave + "matrix\n# ndims: 3\n 1 1 1\n 4\n":                 "by its dimensions",
	octave + "matrix\n 1 2\n\n" + octave + "matrix\n 3 4\n":     "several Octave variables",

	"x\n" + coordinate + "real general\n1 1 1\n1 1 1\n":        "banner",
	coordinate + "real triangular\n":                           "banner",
	coordinate + "real general\n":                              "no numbers",
	coordinate + "real general\n2 2\n":                         "line 2",
	coordinate + "real general\n0 2 0\n":                       "no numbers",
	coordinate + "real general\n99999999999 99999999999 1\n":   "limit",
	coordinate + "real general\n2 2 2\n1 1 1\n":                "truncated",
	coordinate + "real general\n2 2 1\n1 1 1\n2 2 1\n":         "more entries",
	coordinate + "real general\n2 2 1\n0 1 1\n":                "indices start at 1",
	coordinate + "real general\n2 2 1\n1 1\n":                  "should have 3",
	coordinate + "real general\n2 2 1\n1 1 nan\n":              "not a finite number",
	coordinate + "real general\n1 1 2\n1 1 1e308\n1 1 1e308\n": "a sum that is beyond",
	coordinate + "real symmetric\n2 2 2\n2 1 1\n1 2 3\n":       "a second time",
	coordinate + "real symmetric\n2 3 0\n":                     "square",
	coordinate + "real skew-symmetric\n2 2 1\n1 1 1\n":         "diagonal",
	"%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n": "truncated",
}

func TestReadableText(t *testing.T) {
	for want, files := range readable {
		for _, file := range files {
			if a, err := decodeString(file); err != nil || describe(a) != want {
				t.Errorf("%q: got %s (%v), want %s", file, describe(a), err, want)
			}
		}
	}
}

func TestRefusedText(t *testing.T) {
	for file, want := range refused {
		if a, err := decodeString(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s (%v), want %q", excerpt(file), describe(a), err, want)
		}
	}
}

func TestDecimalsStayExact(t *testing.T) {
	for file, want := range map[string]string{
		"0,1;0e999999999\n-1e-3;010\n": "[1/10 0/1 -1/1000 10/1]",
		"(0.1-0.3j)\n2\n":              "[1/10 -3/10 2/1 0/1]",
		coordinate + "real skew-symmetric\n2 2 1\n2 1 0.1000001\n": "[0/1 -1000001/10000000 1000001/10000000 0/1]",
	} {
		a, err := decodeString(file)
		var got []*big.Rat
		for i := range a.Data {
			if got = append(got, a.Exact(i)); a.Imag != nil {
				got = append(got, a.ExactImag(i))
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%q: got %v (%v), want %s", file, got, err, want)
		}
	}
}

// The sums are those of scipy.io.mmread, but exact.
func TestRepeatedEntriesAreSummed(t *testing.T) {
	for file, want := range map[string]string{
		"real general\n2 2 4\n1 1 0.1\n2 1 5\n1 1 0.2\n2 1 -5\n": "[2 2] [0.3 0 0 0] 3/10",
		"real general\n1 1 3\n1 1 1e30\n1 1 1\n1 1 -1e30\n":      "[1] [1] 1/1",
		"pattern general\n2 2 3\n1 1\n1 2\n1 1\n":                "[2 2] [2 1 0 0] 2/1",
		"integer symmetric\n2 2 4\n1 1 1\n2 1 2\n1 1 3\n2 1 4\n": "[2 2] [4 6 6 0] 4/1",
		"real skew-symmetric\n2 2 2\n2 1 1\n2 1 .5\n":            "[2 2] [0 -1.5 1.5 0] 0/1",
		"complex hermitian\n2 2 3\n2 1 1 2\n2 1 1 -3\n1 1 7 0\n": "[2 2] [7 2 2 0] [0 1 -1 0] 7/1",
	} {
		a, err := decodeString(coordinate + file)
		if err != nil || describe(a)+" "+a.Exact(0).String() != want || len(a.Notes) != 1 {
			t.Errorf("%q: got %s with notes %q (%v), want %s", file, describe(a), a.Notes, err, want)
		}
	}
	if a, err := decodeString(coordinate + "real symmetric\n2 2 2\n1 1 1\n2 1 2\n"); err != nil || a.Notes != nil {
		t.Errorf("without a repeat: notes %q (%v)", a.Notes, err)
	}
}

func writeFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestErrorsNameTheFileOnce(t *testing.T) {
	huge := writeFile(t, "huge.csv", "")
	if err := os.Truncate(huge, MaxTextBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		writeFile(t, "A.csv", "1,2\n3\n"):        "line 2",
		writeFile(t, "A.npy", "1,2\n"):           "not an .npy file",
		writeFile(t, "A.npz", ""):                "not an .npz file",
		filepath.Join(t.TempDir(), "absent.csv"): "",
		t.TempDir():                              "not a regular file",
		huge:                                     "limit",
	} {
		if _, err := Read(path, ""); err == nil || strings.Count(err.Error(), path) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func BenchmarkReadText(b *testing.B) {
	path := writeFile(b, "A.txt", strings.Repeat(strings.Repeat("-1.234567890123456789e-01 ", 2000)+"\n", 2000))
	for b.Loop() {
		if _, err := Read(path, ""); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTooManyLinesAreRefused(t *testing.T) {
	if _, err := splitTable(strings.Repeat("1\n", MaxLines+1)); err == nil || !strings.Contains(err.Error(), "20000001 lines, past the limit") {
		t.Errorf("the error is %v", err)
	}
}
