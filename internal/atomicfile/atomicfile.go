// Package atomicfile writes a file so that it appears whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

var errAbandoned = errors.New("interrupted")

// pending holds the temporary files that are being filled.
var pending = struct {
	sync.Mutex
	files     map[*os.File]bool
	abandoned bool
}{files: map[*os.File]bool{}}

// Write replaces the file at path by what fill writes. If anything fails, the old file stays as it was.
// An existing file keeps its permissions, and a symbolic link is followed. A device or a pipe, such as
// /dev/stdout, cannot be replaced and is written directly. A read-only file or folder, and a link
// to nothing, are refused.
func Write(path string, fill func(io.Writer) error) error {
	target, old, err := resolve(path)
	switch {
	case err != nil:
	case old == nil || old.Mode().IsRegular():
		err = replace(target, old, fill)
	default:
		err = writeDirectly(target, fill)
	}
	return named(path, err)
}

// named puts the user's path before an error, unless that is nil.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if system, ok := err.(*fs.PathError); ok {
		err = system.Err // its path is the temporary one
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func writeDirectly(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	return fillBuffered(f, fill)
}

func replace(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	f, err := create(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer discard(f)
	if old != nil {
		if err := f.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := fillBuffered(f, fill); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

func fillBuffered(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// create makes a temporary file with the permissions that the user's umask gives, unlike os.CreateTemp.
func create(dir string) (*os.File, error) {
	pending.Lock()
	defer pending.Unlock()
	if pending.abandoned {
		return nil, errAbandoned
	}
	f, err := os.OpenFile(filepath.Join(dir, ".lacheck-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	pending.files[f] = true
	return f, nil
}

func discard(f *os.File) {
	pending.Lock()
	defer pending.Unlock()
	remove(f)
}

// remove ignores errors: after a rename the file is already closed and gone.
func remove(f *os.File) {
	f.Close()
	os.Remove(f.Name())
	delete(pending.files, f)
}

// Abandon removes the temporary files of all writes in progress, and makes those and later writes fail.
// A signal handler calls it before the process exits.
func Abandon() {
	pending.Lock()
	defer pending.Unlock()
	pending.abandoned = true
	for f := range pending.files {
		remove(f)
	}
}
