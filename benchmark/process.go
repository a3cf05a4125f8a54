//go:build linux || darwin

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"lacheck/internal/slice"
)

const (
	launchFlag = "launch"
	outputFile = "output"
)

// A cost is what one process took.
type cost struct {
	time, cpu time.Duration // from start to exit, and on all cores together
	memory    int64         // peak resident bytes
}

// costs are those of repeated runs.
type costs []cost

func (c costs) median() time.Duration {
	return c.medianOf(func(run cost) time.Duration { return run.time })
}
func (c costs) medianCPU() time.Duration {
	return c.medianOf(func(run cost) time.Duration { return run.cpu })
}

func (c costs) medianOf(measure func(cost) time.Duration) time.Duration {
	times := slice.Map(c, measure)
	slices.Sort(times)
	return (times[(len(c)-1)/2] + times[len(c)/2]) / 2
}

func (c costs) peak() (memory int64) {
	for _, run := range c {
		memory = max(memory, run.memory)
	}
	return memory
}

// measure runs a command in the workspace's folder, adds its cost to c and returns its output.
// Linux counts a parent's peak memory toward that of its child, so a new, small
// copy of this program starts the command.
func (b *workspace) measure(c *costs, command ...string) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(self, append([]string{"-" + launchFlag, "--"}, command...)...)
	cmd.Dir, cmd.Stderr = b.dir, &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { // let OpenBLAS choose its best kernels
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s failed:\n%s", strings.Join(command, " "), bytes.TrimSpace(stderr.Bytes()))
	}
	var run cost
	if _, err := fmt.Sscan(string(out), &run.time, &run.cpu, &run.memory); err != nil {
		return nil, err
	}
	*c = append(*c, run)
	return os.ReadFile(filepath.Join(b.dir, outputFile))
}

// launch runs a command with its output in outputFile, and prints its cost.
func launch(command []string) error {
	if len(command) == 0 {
		return errors.New("there is no command to measure")
	}
	output, err := os.Create(outputFile)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = output, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	elapsed, memory := time.Since(start), int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "linux" { // in KiB there, and in bytes on macOS
		memory *= 1024
	}
	fmt.Println(int64(elapsed), int64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()), memory)
	return nil
}
