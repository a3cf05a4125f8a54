//go:build linux || darwin

package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// printHeader starts a Markdown table, whose rows are printed as they are measured.
func printHeader(titles ...string) {
	fmt.Println()
	printRow(titles...)
	printRow(slices.Repeat([]string{"---"}, len(titles))...)
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func duration(d time.Duration) string {
	if d < 999*time.Millisecond {
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.3g s", d.Seconds())
}

func megabytes(n int64) string { return fmt.Sprintf("%.0f MB", float64(n)/1e6) }

// met says which targets a row misses.
func met(time, memory bool) string {
	switch {
	case time && memory:
		return "yes"
	case time:
		return "**no**: memory"
	case memory:
		return "**no**: time"
	}
	return "**no**: time, memory"
}

func describeMachine() string {
	description := fmt.Sprintf("%d cores, %s/%s, %s", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux names its processor there
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		return string(model[1]) + ", " + description
	}
	return description
}
