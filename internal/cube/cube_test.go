package cube_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sauerworld/sauerworld/internal/cube"
)

func TestNumbersOnTheWire(t *testing.T) {
	for n, want := range map[int]string{
		0: "00", 127: "7f", -126: "82", -127: "8081ff", -128: "8080ff", 128: "808000", 260: "800401",
		-32768: "800080", 32768: "8100800000", math.MinInt32: "8100000080",
	} {
		if got := hex.EncodeToString(new(cube.Writer).Int(n).Bytes()); got != want {
			t.Errorf("Int(%d) = %s, want %s", n, got, want)
		}
	}
	for n, want := range map[int]string{
		0: "00", 127: "7f", 128: "8001", 1 << 14: "808001", 1 << 21: "80808001", -1: "ffffffff",
	} {
		if got := hex.EncodeToString(new(cube.Writer).Uint(n).Bytes()); got != want {
			t.Errorf("Uint(%d) = %s, want %s", n, got, want)
		}
	}
}

func TestFieldsRoundTripAndCutsAreNoticed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		i := int(rapid.Int32().Draw(t, "int"))
		u := rapid.IntRange(-1<<28, 1<<28-1).Draw(t, "uint")
		s := cube.Decode(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))
		packet := new(cube.Writer).Int(i).Text(s).Uint(u).Bytes()

		r := cube.NewReader(packet)
		if r.Int() != i || r.Text() != s || r.Uint() != u || r.Err() != nil || r.Len() != 0 {
			t.Fatalf("%x did not read back", packet)
		}
		r = cube.NewReader(packet[:rapid.IntRange(0, len(packet)-1).Draw(t, "cut")])
		r.Int()
		r.Text()
		if r.Uint() != 0 || !errors.Is(r.Err(), cube.ErrShort) {
			t.Fatalf("a cut of %x went unnoticed", packet)
		}
	})
}

func TestCharacterSet(t *testing.T) {
	for text, want := range map[string]string{
		"ÀÇÈÛ": "01080e1f", "ÜÝßÿ": "7f80819e", "Ąž": "9fcd", "Єґ": "ceff",
		"Привет": "d770eae565f1", "Ёј": "116a", "a€\x00\x01\xffb": "6162",
	} {
		if got := hex.EncodeToString(cube.Encode(text)); got != want {
			t.Errorf("Encode(%q) = %s, want %s", text, got, want)
		}
	}
	for c := 1; c < 256; c++ {
		if raw := []byte{byte(c)}; !bytes.Equal(cube.Encode(cube.Decode(raw)), raw) {
			t.Errorf("byte %d does not survive a round trip", c)
		}
	}
	if got := hex.EncodeToString(new(cube.Writer).Text("Ýßà").Bytes()); got != "8080ff8081ff8200" {
		t.Errorf("the letters that look like number marks travel as %s", got)
	}
}

func TestFilters(t *testing.T) {
	for _, c := range []struct{ in, name, text string }{
		{"\f3red\fr x\ny", "redxy", "red x "},
		{"\f\fa\f", "a", "a"},
		{"üüüüüüü", "üüüüüü", "üüüüüü"},
		{"€ \t", "", "  "},
	} {
		if got := cube.FilterName(c.in, 6); got != c.name {
			t.Errorf("FilterName(%q) = %q, want %q", c.in, got, c.name)
		}
		if got := cube.FilterText(c.in, 6); got != c.text {
			t.Errorf("FilterText(%q) = %q, want %q", c.in, got, c.text)
		}
	}
}

func TestSpans(t *testing.T) {
	for text, want := range map[string][]cube.Span{
		"":                                     nil,
		"a\f3b\f3c\f":                          {{cube.Plain, "a"}, {cube.Red, "bc"}},
		"\f0a" + cube.Cyan.Paint("b") + "c\fr": {{cube.Green, "a"}, {cube.Cyan, "b"}, {cube.Green, "c"}},
		"\f1a\frb\füc":                         {{cube.Blue, "ab"}, {cube.Plain, "c"}},
	} {
		if got := cube.Spans(text); !slices.Equal(got, want) {
			t.Errorf("Spans(%q) = %v, want %v", text, got, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("\x80\x04\x01\xff\xff\xff\xffhi\x0c3\x80\x80\xff\n\x00"))
	f.Add([]byte{0x81, 1})
	f.Fuzz(func(t *testing.T, packet []byte) {
		r := cube.NewReader(packet)
		r.Int()
		r.Uint()
		text := r.Text()
		if !utf8.ValidString(text) {
			t.Fatalf("read invalid UTF-8: %q", text)
		}
		if line := cube.FilterText(text, 20); strings.ContainsAny(line, "\x00\f\n\r\t\v") || utf8.RuneCountInString(line) > 20 {
			t.Fatalf("FilterText(%q) = %q", text, line)
		}
	})
}
