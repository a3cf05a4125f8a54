package matfile

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func gzipped(content string) string {
	var file strings.Builder
	w := gzip.NewWriter(&file)
	io.WriteString(w, content)
	w.Close()
	return file.String()
}

func TestOtherFormatsAreNamedWithTheWayOut(t *testing.T) {
	const rds = "X\n\x00\x00\x00\x03\x00\x04\x02\x02\x00\x03\x05\x00"
	for file, want := range map[string][2]string{
		"\x40\x00\x00\x00\x00\x00\x00\x00{\"A\":{":     {"safetensors", "numpy.savez"},
		"\x80\x04\x00\x00\x00\x00\x00\x00{\"A\":{":     {"safetensors", "numpy.savez"},
		"\x80\x04\x95\xaa\x00\x00\x00\x00\x00\x00\x00": {"pickle", "numpy.save"},
		"cnumpy.core.multiarray\n_reconstruct\n":       {"pickle", "numpy.save"},
		"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20":     {"torch.save", "numpy.save"},
		npzFile("A/data.pkl", "", "A/data/0", ""):      {"torch.save", "numpy.save"},
		rds:                     {".rds", "write.csv"},
		gzipped(rds):            {".rds", "write.csv"},
		gzipped("RDX3\n" + rds): {".RData", "write.csv"},
		"A\n2\n262658\n131840\n14\n2\n0.5\n0.25\n": {".rds", "write.csv"},
		gzipped("1,2\n"): {"gzip", "unpack"},
		npzFile("[Content_Types].xml", "", "xl/a", ""): {"workbook", "CSV"},
	} {
		format, advice := Recognize([]byte(file))
		if !strings.Contains(format, want[0]) || !strings.Contains(advice, want[1]) {
			t.Errorf("%q: got %q and %q, want %q", file, format, advice, want)
		}
		for _, name := range []string{"A", "A.csv", "A.npy", "A.npz"} {
			if _, err := Read(writeFile(t, name, file), ""); err == nil || !strings.HasSuffix(err.Error(), format+"; "+advice) {
				t.Errorf("%q as %s: got %v", file, name, err)
			}
		}
	}
}

func TestRecognizeKnowsNumPyAndLeavesText(t *testing.T) {
	for file, want := range map[string]string{
		square: "an .npy file", npzFile("a.npy", square): "an .npz file",
		"": "", "min x max y: x*y": "", "A\n2\n3\n4\n5\n": "", utf16("1,2"): "", "BZh = 1": "",
	} {
		if format, _ := Recognize([]byte(file)); format != want {
			t.Errorf("%q: got %q, want %q", file, format, want)
		}
	}
}

func TestASparseArchiveIsNamed(t *testing.T) {
	_, err := decodeString(npzFile("indices.npy", square, "indptr.npy", square, "format.npy", square, "shape.npy", square, "data.npy", square))
	if err == nil || !strings.Contains(err.Error(), "scipy.sparse.save_npz; save it with scipy.io.mmwrite") {
		t.Errorf("got %v", err)
	}
}
