package tournament

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/markdown"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// The limits of an event, beside those of package bracket.
const (
	MaxTeamSize    = 8
	MaxSubstitutes = 3
	MaxPoolMaps    = 64
	MaxCheckIn     = 7 * 24 * time.Hour
	MaxStrikeTime  = 7 * 24 * time.Hour
	// MaxAhead is how far ahead an event, or a pairing that is put off, can be.
	MaxAhead = 2 * 365 * 24 * time.Hour
	// MaxPairingGames counts drawn and voided games too.
	MaxPairingGames = 32

	// The longest texts, in characters.
	MaxTitle    = 64
	MaxRules    = 8000
	MaxTeamName = 32
	MaxMapName  = 64
)

// Settings is what an organiser chooses.
type Settings struct {
	Title string
	// Rules is the organiser's own text, in Markdown.
	Rules string
	Mode  model.Mode
	// TeamSize is how many play on each side. Entrants are teams if it is above 1.
	TeamSize int
	// Format has the shape of the bracket, the map pool and the veto.
	Format bracket.Rules
	// StartsAt is the time that is announced. The organiser starts the event.
	StartsAt time.Time
	// SignUpEndsAt is zero if sign-up lasts until the start.
	SignUpEndsAt time.Time
	// CheckIn is how long before StartsAt entrants can begin to say that they are there, or 0 if they need not.
	CheckIn time.Duration
	// Capacity is the most entrants, or 0 for as many as the format takes.
	Capacity int
}

// Defaults returns the settings that a new event begins with. It lacks a title, a time and maps.
func Defaults() Settings {
	return Settings{
		Mode: model.ModeInsta, TeamSize: 1, CheckIn: 30 * time.Minute,
		Format: bracket.Rules{Knockout: bracket.Single, Strikes: bracket.DefaultStrikes, StrikeTime: bracket.DefaultStrikeTime},
	}
}

// OfTeams reports whether the entrants are teams.
func (s *Settings) OfTeams() bool { return s.TeamSize > 1 }

// CheckInOpensAt returns when check-in begins, if the event has one.
func (s *Settings) CheckInOpensAt() time.Time { return s.StartsAt.Add(-s.CheckIn) }

// Room returns how many entrants the event takes.
func (s *Settings) Room() int {
	switch {
	case s.Capacity > 0:
		return s.Capacity
	case s.Format.Knockout == bracket.NoKnockout:
		return bracket.MaxGroupSize
	}
	return bracket.MaxEntrants
}

// Ladder returns the ladder whose ratings seed the event.
func (s *Settings) Ladder() model.Ladder { return judge.LadderOf(s.Mode) }

// Field names one of the [Settings], as the log does.
type Field string

// The fields. FieldFormat is all of the format but its maps.
const (
	FieldTitle    Field = "title"
	FieldRules    Field = "rules"
	FieldMode     Field = "mode"
	FieldTeamSize Field = "team size"
	FieldFormat   Field = "format"
	FieldMaps     Field = "maps"
	FieldTime     Field = "time"
	FieldSignUp   Field = "sign-up"
	FieldCheckIn  Field = "check-in"
	FieldCapacity Field = "capacity"
)

// FieldError is a [model.Error] about one of the settings.
type FieldError struct {
	Field Field
	Err   error
}

func (e *FieldError) Error() string { return e.Err.Error() }

func (e *FieldError) Unwrap() error { return e.Err }

// Clean returns the settings as they are stored, or a [FieldError].
func (s Settings) Clean() (Settings, error) {
	s.StartsAt, s.SignUpEndsAt = s.StartsAt.UTC().Truncate(time.Second), s.SignUpEndsAt.UTC().Truncate(time.Second)
	var title, rules, maps error
	s.Title, title = cleanLine("title", s.Title, MaxTitle)
	s.Rules, rules = cleanRules(s.Rules)
	s.Format.Pool, maps = cleanMaps(s.Format.Pool)
	for _, check := range []FieldError{
		{FieldTitle, title},
		{FieldRules, rules},
		{FieldMode, unless(s.Ladder() != model.NoLadder, "choose a mode that is rated: instagib, efficiency, ffa or a team mode")},
		{FieldTeamSize, unless(s.TeamSize >= 1 && s.TeamSize <= MaxTeamSize, "a side has 1 to %d players", MaxTeamSize)},
		{FieldTeamSize, unless(s.OfTeams() || !s.Mode.Teams(), "%s is played by teams, so a side needs at least 2 players", s.Mode)},
		{FieldMode, unless(!s.OfTeams() || s.Mode.Teams(), "%s has no teams: choose a team mode, or 1 player a side", s.Mode)},
		{FieldMaps, maps},
		{FieldFormat, s.Format.Check()},
		{FieldFormat, unless(s.Format.StrikeTime <= MaxStrikeTime, "the time for a strike is at most %s", model.Length(MaxStrikeTime))},
		{FieldTime, unless(!s.StartsAt.IsZero(), "say when the event starts")},
		{FieldSignUp, unless(!s.SignUpEndsAt.After(s.StartsAt), "sign-up cannot end after the start")},
		{FieldCheckIn, unless(s.CheckIn >= 0 && s.CheckIn <= MaxCheckIn, "check-in opens at most %s before the start", model.Length(MaxCheckIn))},
		{FieldCapacity, s.checkCapacity()},
	} {
		if check.Err != nil {
			return s, &check
		}
	}
	return s, nil
}

func (s *Settings) checkCapacity() error {
	if s.Capacity < 0 || s.Room() < bracket.MinEntrants || s.Room() > bracket.MaxEntrants {
		return invalid("an event takes %d to %d entrants", bracket.MinEntrants, bracket.MaxEntrants)
	}
	_, err := s.Format.Fit(s.Room())
	return err
}

// checkTime refuses a start that can only be a slip. One of a while ago may be that of an event that is about to begin.
func (s *Settings) checkTime(now time.Time) error {
	if s.StartsAt.Before(now.Add(-24*time.Hour)) || s.StartsAt.After(now.Add(MaxAhead)) {
		return &FieldError{FieldTime, invalid("the start must be between now and two years from now")}
	}
	return nil
}

// changedFrom returns the fields that differ.
func (s *Settings) changedFrom(old *Settings) (changed []Field) {
	shape := func(r bracket.Rules) bracket.Rules { r.Pool = nil; return r }
	for _, f := range []struct {
		Field
		same bool
	}{
		{FieldTitle, s.Title == old.Title}, {FieldRules, s.Rules == old.Rules}, {FieldMode, s.Mode == old.Mode},
		{FieldTeamSize, s.TeamSize == old.TeamSize}, {FieldFormat, reflect.DeepEqual(shape(s.Format), shape(old.Format))},
		{FieldMaps, slices.Equal(s.Format.Pool, old.Format.Pool)}, {FieldTime, s.StartsAt.Equal(old.StartsAt)},
		{FieldSignUp, s.SignUpEndsAt.Equal(old.SignUpEndsAt)}, {FieldCheckIn, s.CheckIn == old.CheckIn}, {FieldCapacity, s.Capacity == old.Capacity},
	} {
		if !f.same {
			changed = append(changed, f.Field)
		}
	}
	return changed
}

func unless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return invalid(format, args...)
}

// cleanLine returns a title or a name as it may be shown.
func cleanLine(what, typed string, maxLen int) (string, error) {
	text := strings.Join(strings.Fields(secret.Redact(typed)), " ")
	if utf8.RuneCountInString(text) > maxLen {
		return "", invalid("a %s has at most %d characters", what, maxLen)
	}
	return text, unless(strings.ContainsFunc(text, isAlphanumeric), "a %s needs at least one letter or digit", what)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// cleanRules leaves addresses in, since rules often name the servers to play on.
func cleanRules(typed string) (string, error) {
	text := strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	switch length := utf8.RuneCountInString(text); {
	case length > MaxRules:
		return "", invalid("the rules have %d characters: shorten them to %d", length, MaxRules)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return "", invalid("the rules hold a control character, which they may not")
	}
	return text, markdown.Check(text)
}

// SplitMaps returns the names in a list that is parted by spaces, commas or lines.
func SplitMaps(typed string) []string {
	return strings.FieldsFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
}

func cleanMaps(typed []string) (pool []string, err error) {
	if len(typed) > MaxPoolMaps {
		return nil, invalid("the pool has at most %d maps", MaxPoolMaps)
	}
	for _, name := range typed {
		odd := strings.ContainsFunc(name, func(r rune) bool { return r > '~' || !isAlphanumeric(r) && !strings.ContainsRune("_-+.", r) })
		if odd || name == "" || len(name) > MaxMapName {
			return nil, invalid("%q is no map's name, which has up to %d letters, digits and _ - + .", secret.Public(name, MaxMapName), MaxMapName)
		}
		// People write Turbine for turbine, but the file of a map such as DM_BS1 does have capitals.
		if lower := model.FoldName(name); lower[1:] == name[1:] {
			name = lower
		}
		if !slices.ContainsFunc(pool, func(other string) bool { return strings.EqualFold(other, name) }) {
			pool = append(pool, name)
		}
	}
	return pool, nil
}
