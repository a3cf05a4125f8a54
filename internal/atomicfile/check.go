package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Check returns the error that [Write] would give for the path itself, and changes nothing.
func Check(path string) error {
	target, old, err := resolve(path)
	if err == nil && (old == nil || old.Mode().IsRegular()) {
		var probe *os.File
		if probe, err = create(filepath.Dir(target)); err == nil {
			discard(probe)
		}
	}
	return named(path, err)
}

// Same reports whether two paths name one file, which need not exist yet.
func Same(a, b string) bool {
	same := func(a, b string) bool {
		infoA, errA := os.Stat(a)
		infoB, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	dirA, nameA := filepath.Split(a) // unlike Dir, it leaves link/.. to the system
	dirB, nameB := filepath.Split(b)
	ignoresCase := runtime.GOOS == "windows" || runtime.GOOS == "darwin"
	return same(a, b) || (nameA == nameB || ignoresCase && strings.EqualFold(nameA, nameB)) && same(dirA+".", dirB+".")
}

// resolve returns the path without links and the file that is there, if any. It refuses what a rename would
// replace against the user's will. The mode counts even for root, whom the system lets write anything.
func resolve(path string) (target string, old fs.FileInfo, err error) {
	switch old, err = os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		target, err = resolveNew(path)
	case err != nil:
	case old.IsDir():
		err = errors.New("it is a folder")
	case isReadOnly(old):
		err = errors.New("it is read-only")
	case !old.Mode().IsRegular():
		return path, old, nil
	default:
		target, err = resolveOld(path)
	}
	if err != nil {
		return "", nil, err
	}
	// On Windows the attribute does not keep files out of a folder.
	if folder, err := os.Stat(filepath.Dir(target)); err == nil && isReadOnly(folder) && runtime.GOOS != "windows" {
		return "", nil, errors.New("its folder is read-only")
	}
	return target, old, nil
}

func resolveNew(path string) (string, error) {
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("it is a link to a file that does not exist")
	}
	dir, name := filepath.Split(path)
	dir, err := filepath.EvalSymlinks(dir + ".")
	return filepath.Join(dir, name), err
}

// resolveOld also asks the system whether this user may write the file, which a rename does not.
func resolveOld(path string) (string, error) {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	f.Close()
	return filepath.EvalSymlinks(path)
}

func isReadOnly(info fs.FileInfo) bool { return info.Mode()&0o222 == 0 }
