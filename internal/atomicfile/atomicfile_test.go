package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

// oldFile writes a file that is alone in its directory.
func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out.txt")
	if err := Write(path, text("old")); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkAlone(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != want || len(entries) != 1 {
		t.Errorf("got %q (%v) among %v, want %q alone", got, err, entries, want)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path, failure := oldFile(t), errors.New("no data")
	err := Write(path, func(w io.Writer) error { return errors.Join(text(strings.Repeat("x", 1e6))(w), failure) })
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	checkAlone(t, path, "old")
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions and links")
	}
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Chmod(path, 0o640), os.Symlink(path, link), Write(link, text("new"))); err != nil {
		t.Fatal(err)
	}
	checkAlone(t, path, "new")
	if info, _ := os.Stat(path); info.Mode() != 0o640 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestProtectedPathsAreRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions and links")
	}
	locked, inLocked, links := oldFile(t), oldFile(t), t.TempDir()
	t.Chdir(links)
	t.Cleanup(func() { os.Chmod(filepath.Dir(inLocked), 0o700) })
	if err := errors.Join(os.Chmod(locked, 0o444), os.Chmod(filepath.Dir(inLocked), 0o555),
		os.Symlink("nothing", "dangling"), os.Symlink(locked, "file"), os.Symlink(inLocked, "inside")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		locked: "it is read-only", "file": "it is read-only", "dangling": "a link", links: "a folder",
		inLocked: "folder is read-only", inLocked + ".new": "folder is read-only", "inside": "folder is read-only",
	} {
		for _, err := range []error{Check(path), Write(path, text("new"))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	}
	checkAlone(t, locked, "old")
	checkAlone(t, inLocked, "old")
}

func TestCheckLeavesNothing(t *testing.T) {
	path := oldFile(t)
	if err := errors.Join(Check(path), Check(path+".new")); err != nil {
		t.Error(err)
	}
	checkAlone(t, path, "old")
}

func TestSame(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links")
	}
	root := t.TempDir()
	t.Chdir(root)
	if err := errors.Join(os.MkdirAll("a/b", 0o700), os.Symlink("a/b", "link"),
		Write("link/../old", text("")), os.Symlink("a/old", "soft"), os.Link("a/old", "hard")); err != nil {
		t.Fatal(err)
	}
	groups := [][]string{{"new", "./new", root + "/new", "a/../new"}, {"a/new", "link/../new"}, {"a/b/new", "link/new"}, {"a/old", "soft", "hard"}}
	for i, first := range groups {
		for j, second := range groups {
			for _, path := range second {
				if got := Same(first[0], path); got != (i == j) {
					t.Errorf("Same(%s, %s) = %v", first[0], path, got)
				}
			}
		}
	}
}

func TestErrorsNameTheTarget(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent", "out.txt")} {
		if err := Write(path, text("")); err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".lacheck-") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAbandon(t *testing.T) {
	path := oldFile(t)
	t.Cleanup(func() { pending.abandoned = false })
	err := Write(path, func(w io.Writer) error {
		Abandon()
		checkAlone(t, path, "old")
		return text("new")(w)
	})
	if err == nil || Write(path, text("later")) == nil {
		t.Error("a write succeeded after Abandon")
	}
	checkAlone(t, path, "old")
}
