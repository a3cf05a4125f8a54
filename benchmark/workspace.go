//go:build linux || darwin

package main

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

//go:embed peers/*.py
var peers embed.FS

// A workspace is a folder that holds the program, the peers and the current input.
type workspace struct {
	settings
	dir, lacheck string
	random       *rand.Rand
}

func newWorkspace(s settings, dir string) (*workspace, error) {
	b := &workspace{s, dir, filepath.Join(dir, "lacheck"), rand.New(rand.NewPCG(s.seed, 0))}
	if out, err := exec.Command("go", "build", "-o", b.lacheck, "lacheck/cmd/lacheck").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, out)
	}
	return b, os.CopyFS(dir, peers)
}

// minRuns lets a median ignore one slow run, such as the first, which fills the caches.
const minRuns = 3

// repeat calls once until the time is up, and at least minRuns times.
func repeat(limit time.Duration, once func() error) error {
	start := time.Now()
	for runs := 0; runs < minRuns || time.Since(start) < limit; runs++ {
		if err := once(); err != nil {
			return err
		}
	}
	return nil
}
