package tournament

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func cupSettings() Settings {
	s := Defaults()
	s.Title, s.StartsAt, s.CheckIn = "Cup", noon, 0
	return s
}

func TestSettingsAsPeopleTypeThem(t *testing.T) {
	s := cupSettings()
	s.Title, s.Rules = "  Winter \t Cup\n", "Play on 192.0.2.1\r\n\r\nBe nice. "
	s.Format.Pool = SplitMaps("Turbine, ot;OT\r\n DM_BS1  turbine,")
	got, err := s.Clean()
	if err != nil || got.Title != "Winter Cup" || got.Rules != "Play on 192.0.2.1\n\nBe nice." || fmt.Sprint(got.Format.Pool) != "[turbine ot DM_BS1]" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadSettingsNameTheirField(t *testing.T) {
	for i, c := range []struct {
		field  Field
		words  string
		change func(*Settings)
	}{
		{FieldTitle, "at least one letter", func(s *Settings) { s.Title = " \u200b! " }},
		{FieldTitle, "at most 64", func(s *Settings) { s.Title = strings.Repeat("ü", 65) }},
		{FieldRules, "shorten them to 8000", func(s *Settings) { s.Rules = strings.Repeat("x", 8001) }},
		{FieldRules, "https://", func(s *Settings) { s.Rules = "[x](javascript:alert(1))" }},
		{FieldRules, "control character", func(s *Settings) { s.Rules = "a\x00b" }},
		{FieldMode, "that is rated", func(s *Settings) { s.Mode = model.ModeCoopEdit }},
		{FieldMode, "that is rated", func(s *Settings) { s.Mode = 99 }},
		{FieldMode, "instagib has no teams", func(s *Settings) { s.TeamSize = 2 }},
		{FieldTeamSize, "insta ctf is played by teams", func(s *Settings) { s.Mode = 12 }},
		{FieldTeamSize, "1 to 8", func(s *Settings) { s.Mode, s.TeamSize = 12, 9 }},
		{FieldMaps, "no map's name", func(s *Settings) { s.Format.Pool = []string{`ot"]quit`} }},
		{FieldMaps, "no map's name", func(s *Settings) { s.Format.Pool = []string{""} }},
		{FieldMaps, "at most 64 maps", func(s *Settings) { s.Format.Pool = make([]string, 65) }},
		{FieldFormat, "odd number", func(s *Settings) { s.Format.BestOf.Final = 2 }},
		{FieldFormat, "at most 1 week", func(s *Settings) { s.Format.StrikeTime = 8 * 24 * time.Hour }},
		{FieldTime, "say when", func(s *Settings) { s.StartsAt = time.Time{} }},
		{FieldTime, "between now and", func(s *Settings) { s.StartsAt = noon.AddDate(-1, 0, 0) }},
		{FieldTime, "between now and", func(s *Settings) { s.StartsAt = noon.AddDate(180, 0, 0) }},
		{FieldSignUp, "after the start", func(s *Settings) { s.SignUpEndsAt = noon.Add(time.Minute) }},
		{FieldCheckIn, "at most 1 week", func(s *Settings) { s.CheckIn = -time.Minute }},
		{FieldCapacity, "2 to 256", func(s *Settings) { s.Capacity = 1 }},
		{FieldCapacity, "2 to 256", func(s *Settings) { s.Capacity = 257 }},
		{FieldCapacity, "a round robin takes at most 32", func(s *Settings) { s.Capacity, s.Format.Knockout = 33, bracket.NoKnockout }},
	} {
		s := cupSettings()
		c.change(&s)
		err := new(Tournament).Begin(noon).Announce(1, s)
		if e, ok := errors.AsType[*FieldError](err); !ok || e.Field != c.field || model.CodeOf(err) != model.Invalid || !strings.Contains(model.MessageOf(err), c.words) {
			t.Errorf("case %d gave %v, and not %q about the %s", i, err, c.words, c.field)
		}
	}
}
