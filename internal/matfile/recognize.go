package matfile

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

// HeadSize is how many of a file's first bytes [Recognize] needs.
const HeadSize = 1024

const (
	npyMagic = "\x93NUMPY"
	zipMagic = "PK\x03\x04"

	loadIt     = "in a game, read it with load(\"FILE\")"
	saveFromR  = "in R, save the matrix with write.csv(A, \"A.csv\")"
	saveAsCSV  = "save the sheet as CSV"
	unpackOrR  = "unpack it first or, if it is an .rds file, " + saveFromR
	saveTensor = "load it in PyTorch, and save the tensor with numpy.save(\"A.npy\", A.detach().cpu().numpy())"
)

// Recognize names the format of a file that starts with head, as in "a pickle file", and says how to get
// at its numbers. The format is "" for text, and for what it does not know.
func Recognize(head []byte) (format, advice string) {
	text := string(head[:min(len(head), HeadSize)])
	starts := func(magics ...string) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return strings.HasPrefix(text, magic) })
	}
	switch {
	case len(text) > 8 && text[4:9] == "\x00\x00\x00\x00{": // the length of a JSON header, which may look like any magic
		return "a safetensors file", "load it with safetensors.numpy.load_file, and save the arrays with numpy.savez"
	case starts(npyMagic):
		return "an .npy file", loadIt
	case starts(zipMagic):
		return recognizeArchive(firstMember(text))
	case starts("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46"):
		return "a pickle file from torch.save", saveTensor
	case starts("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05", "cnumpy.core.", "cnumpy._core.", "ccopy_reg\n", "(lp0\n", "(dp0\n", "]q\x00", "}q\x00"):
		return "a pickle file", "if you trust it, load it in Python, and save the array with numpy.save"
	case isRDS(text), isRDS(gunzip(head)):
		return "an .rds or .RData file of R", saveFromR
	case starts("\x1f\x8b"):
		return "a gzip file", "unpack it first"
	case starts("\xfd7zXZ"):
		return "an xz file", unpackOrR
	case starts("BZh") && strings.Index(text, "1AY&SY") == 4:
		return "a bzip2 file", unpackOrR
	case starts("MATLAB 5.0 MAT", "MATLAB 7.3 MAT"):
		return "a MAT-file", "save the matrix with writematrix"
	case starts("\x89HDF"):
		return "an HDF5 file", "save the array with numpy.save"
	case starts("\xd0\xcf\x11\xe0"):
		return "a workbook", saveAsCSV
	case starts("PAR1\x15", "ARROW1\x00"):
		return "a Parquet or Feather file", "save the table as CSV"
	}
	return "", ""
}

// recognizeArchive tells a zip archive by the name of a member.
func recognizeArchive(member string) (format, advice string) {
	switch {
	case strings.HasSuffix(member, ".npy"):
		return "an .npz file", loadIt
	case strings.HasSuffix(member, "data.pkl"):
		return "a pickle archive from torch.save", saveTensor
	case strings.HasPrefix(member, "xl/"), slices.Contains([]string{"[Content_Types].xml", "_rels/.rels", "docProps/app.xml", "mimetype"}, member):
		return "a workbook", saveAsCSV
	}
	return "a zip archive with no .npy arrays", "unpack it first"
}

// firstMember reads the name in a zip archive's first header.
func firstMember(head string) string {
	const lengthAt, nameAt = 26, 30
	if len(head) < nameAt {
		return ""
	}
	return head[nameAt:min(len(head), nameAt+int(binary.LittleEndian.Uint16([]byte(head[lengthAt:]))))]
}

// isRDS matches R's serialization. Its text form, which would pass for a column of numbers, gives its
// version, that of R, and the oldest R that reads it: 2.3.0 or 3.5.0, one byte a part.
func isRDS(head string) bool {
	if lines := strings.SplitN(head, "\n", 5); len(lines) == 5 && lines[0] == "A" {
		return lines[1] == "2" && lines[3] == "131840" || lines[1] == "3" && lines[3] == "197888"
	}
	return strings.HasPrefix(head, "X\n\x00\x00\x00") || slices.Contains([]string{"RDX2\n", "RDX3\n", "RDA2\n", "RDA3\n"}, head[:min(len(head), 5)])
}

// gunzip unpacks the start of gzip data, and gives "" for other data.
func gunzip(head []byte) string {
	r, err := gzip.NewReader(bytes.NewReader(head))
	if err != nil {
		return ""
	}
	start, _ := io.ReadAll(io.LimitReader(r, 32)) // head may end before the data do
	return string(start)
}

func foreignError(format, advice string) error { return fmt.Errorf("it is %s; %s", format, advice) }
