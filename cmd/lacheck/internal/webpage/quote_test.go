package webpage

import (
	"os/exec"
	"strings"
	"testing"
)

func TestShellReadsQuotedWordsBack(t *testing.T) {
	words := []string{"--k=5,6", "", "x' * A * y", "gd(lr=0.1)", "a\nb", `"$HOME" \ ~ *`, "`id`; #", "α", "~", "=a", "{a,b}", "a!b"}
	got, err := exec.Command("sh", "-c", `printf '%s|' `+Quote(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
