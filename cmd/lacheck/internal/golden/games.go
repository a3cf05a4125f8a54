package golden

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Games lists the given files and the .game files below the given folders, linked ones too.
// A game that several paths lead to is listed once. A folder without any is an error.
func Games(paths []string) ([]string, error) {
	var games []string
	listed := map[string]bool{}
	for _, root := range paths {
		found, err := gamesAt(root)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no .game file in %s", root)
		}
		for _, game := range found {
			if place := inRealFolder(game); !listed[place] {
				listed[place], games = true, append(games, game)
			}
		}
	}
	slices.Sort(games)
	return games, nil
}

// gamesAt enters each folder once. Links wait their turn, so that a folder is known by its own name where it can be.
func gamesAt(root string) (games []string, err error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{filepath.Clean(root)}, err
	}
	entered := map[string]bool{}
	for folders := []string{root}; len(folders) > 0; {
		folder := folders[0]
		folders = folders[1:]
		place := realPath(folder)
		if entered[place] {
			continue
		}
		entered[place] = true
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			switch path := filepath.Join(folder, entry.Name()); {
			case entry.IsDir():
				folders = slices.Insert(folders, 0, path)
			case entry.Type() == fs.ModeSymlink && isFolder(path):
				folders = append(folders, path)
			case filepath.Ext(path) == ".game":
				games = append(games, path)
			}
		}
	}
	return games, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// realPath returns the absolute path without links. For a file that is not there, it resolves the folder alone.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	switch {
	case err != nil && filepath.Dir(path) == path:
		return path
	case err != nil:
		return inRealFolder(path)
	case filepath.IsAbs(resolved):
		return resolved
	}
	here, _ := os.Getwd() // without it, relative paths still tell files apart
	here, _ = filepath.EvalSymlinks(here)
	return filepath.Join(here, resolved)
}

func inRealFolder(path string) string {
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}
