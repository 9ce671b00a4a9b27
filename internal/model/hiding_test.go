package model

import (
	"testing"
	"time"
)

func TestHiddenNamesAreMaskedAsWords(t *testing.T) {
	names := HiddenNames(nil).With("Ass").With("|x|").With("a_very_long_insult_indeed")
	for text, want := range map[string]string{
		"ASS, ass!":                 "[hidden], [hidden]!",
		"class assist":              "class assist",
		"é ass é":                   "é [hidden] é",
		"a|x|b":                     "a[hidden]b",
		"Visitor a_very_long_ins":   "Visitor [hidden]",
		"a_very_long_insult_indeed": "[hidden]",
	} {
		if got := names.Mask(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

func TestLengths(t *testing.T) {
	for text, want := range map[string]string{"90m": "90 minutes", "120m": "2 hours", "1D": "1 day", "14d": "2 weeks", "9999w": "9999 weeks"} {
		if length, err := ParseLength(text); err != nil || Length(length) != want {
			t.Errorf("%s is %s (%v), want %s", text, Length(length), err, want)
		}
	}
	for _, text := range []string{"", "7", "d", "0d", "-1d", "+1d", "1.5h", "10000w", "1y"} {
		if _, err := ParseLength(text); CodeOf(err) != Invalid {
			t.Errorf("%q gives %v", text, err)
		}
	}
	if got := Length(time.Second); got != "1 minute" {
		t.Errorf("a second is %s", got)
	}
}
