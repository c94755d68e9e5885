package main

import (
	"strings"
	"testing"
)

func TestOnlyACleanRunPasses(t *testing.T) {
	const passing = `{"Action":"output","Package":"p","Test":"TestA","Output":"chatter\n"}
{"Action":"pass","Package":"p","Test":"TestA"}
{"Action":"skip","Package":"empty"}
`
	const reason = passing + `{"Action":"output","Package":"p","Test":"TestB","Output":"the reason\n"}` + "\n"
	for name, run := range map[string]struct {
		input, shows string
		passes       bool
	}{
		"clean":   {passing, "1 passed, 0 failed, 0 skipped", true},
		"empty":   {"", "0 passed", false},
		"failed":  {reason + `{"Action":"fail","Package":"p","Test":"TestB"}`, "the reason", false},
		"skipped": {reason + `{"Action":"skip","Package":"p","Test":"TestB"}`, "the reason", false},
		"crashed": {reason + `{"Action":"fail","Package":"p"}`, "the reason", false},
	} {
		var out strings.Builder
		passes := summarise(strings.NewReader(run.input), &out)
		if passes != run.passes || !strings.Contains(out.String(), run.shows) || strings.Contains(out.String(), "chatter") {
			t.Errorf("%s: passes is %t, with:\n%s", name, passes, &out)
		}
	}
}
