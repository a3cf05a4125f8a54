package expr

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualAgreesWithTheLanguage(t *testing.T) {
	page, err := os.ReadFile("../docs/reference/language.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range builtinNames() {
		if !strings.Contains(string(page), "`"+name+"`") && !strings.Contains(string(page), "`"+name+"(") {
			t.Errorf("%s is not documented", name)
		}
	}
	games := regexp.MustCompile("(?s)```game\n(.*?)```").FindAllSubmatch(page, -1)
	if len(games) == 0 {
		t.Error("the page shows no game")
	}
	for _, game := range games {
		mustCompile(t, string(game[1]), testConfig())
	}
}
