package wire_test

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sauerworld/sauerworld/master/wire"
)

// describe parses a line as a peer would, and spells out what it found.
func describe(line string) string {
	verb, rest := wire.Cut(line)
	parts := []string{string(verb)}
	add := func(err error, values ...any) {
		if err != nil {
			values = append(values[:min(1, len(values))], "!", err)
		}
		parts = append(parts, strings.TrimSuffix(fmt.Sprintln(values...), "\n"))
	}
	switch verb {
	case wire.RegServ:
		port, err := wire.ParseRegServ(rest)
		add(err, port)
	case wire.AddServer:
		host, port, err := wire.ParseAddServer(rest)
		add(err, host, port)
	case wire.ReqAuth, wire.ConfAuth:
		for pair, err := range wire.Pairs(rest) {
			add(err, pair.ID, pair.Value)
		}
	case wire.Stats:
		game, rows, err := wire.ParseStats(rest)
		add(err, game.Mode, game.Map)
		for row, err := range rows {
			add(err, row.ID, row.Name, row.Score)
		}
	case wire.ChalAuth, wire.SuccAuth, wire.FailAuth, wire.SuccStats, wire.FailStats:
		id, text, err := wire.ParseReply(rest)
		add(err, id, text)
	default:
	}
	return strings.Join(parts, "|")
}

func bad(first any, err error) string { return fmt.Sprint(first, " ! ", err) }

var parseCases = []struct{ line, want string }{
	{"list\r\n", "list"},
	{"\r\n", ""},
	{"regserv 28785\r\n", "regserv|28785"},
	{"regserv  65534 ", "regserv|65534"},
	{"regserv 65535", "regserv|" + bad(0, wire.ErrBadPort)},
	{"regserv 0", "regserv|" + bad(0, wire.ErrBadPort)},
	{"regserv", "regserv|" + bad(0, wire.ErrBadPort)},
	{"addserver 10.0.0.1 28785", "addserver|10.0.0.1 28785"},
	{"addserver  28785", "addserver|" + bad("", wire.ErrBadAddress)},
	{"reqauth 0 pix 4294967295 miu ", "reqauth|0 pix|4294967295 miu"},
	{"reqauth 4 ", "reqauth|4 "},
	{"reqauth 4  5 pix", "reqauth|4 |5 pix"},
	{"reqauth -1 7 4294967296 a 9 miu", "reqauth|" + bad(0, wire.ErrBadID) + "|" + bad(0, wire.ErrBadID) + "|9 miu"},
	{"confauth 1 0aB\r\n", "confauth|1 0aB"},
	{"chalauth 1 -0ab1", "chalauth|1 -0ab1"},
	{"failstats 3 not authenticated", "failstats|3 not authenticated"},
	{"succauth", "succauth|" + bad(0, wire.ErrBadID)},
	{"stats 3 turbine ", "stats|3 turbine"},
	{"stats 5 ot 1 pix -2 2 0 0 0 2 miu 2 0 240 120 0 ", "stats|5 ot|1 pix {-2 2 0 0 0}|2 miu {2 0 240 120 0}"},
	{"stats 3 ot 77  0 0 0 0 0 2 miu 3 1 300 900 0", "stats|3 ot|" + bad(77, wire.ErrNoName) + "|2 miu {3 1 300 900 0}"},
	{"stats 3 ot 1 pix 2147483648 0 0 0 0 2 miu 3 1 3 9 0", "stats|3 ot|" + bad(1, wire.ErrBadScore) + "|2 miu {3 1 3 9 0}"},
	{"stats 3 ot x pix 1 0 0 0 0 2 miu 3 1", "stats|3 ot|" + bad(0, wire.ErrBadID) + "|" + bad(2, wire.ErrBadScore)},
	{"stats insta ot 2 miu 3 1 3 9 0", "stats|" + bad(0, wire.ErrBadMode) + "|2 miu {3 1 3 9 0}"},
	{"stats 3  2 miu 3 1 3 9 0", "stats|" + bad(3, wire.ErrNoMap) + "|2 miu {3 1 3 9 0}"},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		if got := describe(c.line); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.line, got, c.want)
		}
	}
}

func TestAppend(t *testing.T) {
	b := wire.AppendList(nil)
	b = wire.AppendRegServ(b, 28785)
	b = wire.AppendReqAuth(b, wire.Pair{ID: 0, Value: "pix"}, wire.Pair{ID: 4294967295, Value: "a b\nlist"})
	b = wire.AppendConfAuth(b, wire.Pair{ID: 1, Value: "0a"})
	b = wire.AppendStats(b, wire.Game{Mode: 17, Map: "reissen"},
		wire.Row{ID: 3, Name: "bob", Score: wire.Score{Frags: -1, Deaths: 4, Damage: 5, ShotDamage: 300, Flags: 2}})
	b = wire.AppendSuccReg(b)
	b = wire.AppendFailReg(b, "no\r\nway")
	b = wire.AppendChalAuth(b, 1, "+0a")
	b = wire.AppendSuccAuth(b, 1)
	b = wire.AppendFailAuth(b, 2)
	b = wire.AppendSuccStats(b, 3)
	b = wire.AppendFailStats(b, 4, "too late")
	b = wire.AppendAddServer(b, netip.MustParseAddrPort("[::ffff:10.0.0.1]:28785"))
	b = wire.AppendEcho(b, "slow down")
	b = wire.AppendListEnd(b)
	const want = `list
regserv 28785
reqauth 0 pix 4294967295 a_b_list
confauth 1 0a
stats 17 reissen 3 bob -1 4 5 300 2
succreg
failreg no  way
chalauth 1 +0a
succauth 1
failauth 2
succstats 3
failstats 4 too late
addserver 10.0.0.1 28785
echo slow down
` + "\x00"
	if string(b) != want {
		t.Errorf("got\n%s\nwant\n%s", b, want)
	}
}

func TestParsingDoesNotAllocate(t *testing.T) {
	sum := 0
	allocs := testing.AllocsPerRun(10, func() {
		for pair, err := range wire.Pairs("1 pix 2 miu") {
			if err == nil {
				sum += int(pair.ID)
			}
		}
	})
	if allocs != 0 || sum == 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func readAll(src io.Reader) (string, error) {
	var all strings.Builder
	for r := wire.NewReader(src); ; {
		lines, err := r.ReadLines()
		all.WriteString(lines)
		if err != nil && !errors.Is(err, iotest.ErrTimeout) {
			return all.String(), err
		}
	}
}

func TestReader(t *testing.T) {
	lines := "list\r\n\n" + strings.Repeat("x", wire.MaxLine) + "\r\nregserv 1\n"
	for name, wrap := range map[string]func(io.Reader) io.Reader{
		"bytes": iotest.OneByteReader, "halves": iotest.HalfReader,
		"timeout": iotest.TimeoutReader, "early EOF": iotest.DataErrReader,
	} {
		if got, err := readAll(wrap(strings.NewReader(lines + "unfinished"))); got != lines || !errors.Is(err, io.EOF) {
			t.Errorf("%s: %d of %d bytes, then %v", name, len(got), len(lines), err)
		}
		endless := strings.NewReader("list\n" + strings.Repeat("x", 2*wire.MaxLine))
		if got, err := readAll(wrap(endless)); got != "list\n" || !errors.Is(err, wire.ErrLineTooLong) {
			t.Errorf("%s: %q, then %v", name, got, err)
		}
	}
}

func FuzzLines(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.line + "\n")
	}
	f.Fuzz(func(t *testing.T, stream string) {
		lines, err := readAll(iotest.HalfReader(strings.NewReader(stream)))
		if errors.Is(err, io.EOF) && lines != stream[:strings.LastIndexByte(stream, '\n')+1] {
			t.Fatalf("the reader gave %q", lines)
		}
		for line := range strings.Lines(lines) {
			describe(line)
			_, rest := wire.Cut(line)
			_, rows, _ := wire.ParseStats(rest)
			for row, err := range rows {
				if err == nil && wire.IsWord(row.Name) && !slices.Equal(roundTrip(t, "ot", row), []wire.Row{row}) {
					t.Errorf("%v does not survive being printed", row)
				}
			}
		}
	})
}

func roundTrip(t *testing.T, mapName string, rows ...wire.Row) []wire.Row {
	t.Helper()
	line := string(wire.AppendStats(nil, wire.Game{Map: mapName}, rows...))
	if strings.IndexAny(line, "\r\n\x00") != len(line)-1 {
		t.Errorf("%q is not one line", line)
	}
	_, rest := wire.Cut(line)
	_, parsed, _ := wire.ParseStats(rest)
	var got []wire.Row
	for row, err := range parsed {
		if err != nil && !errors.Is(err, wire.ErrNoName) {
			t.Errorf("%q: %v", line, err)
		}
		got = append(got, row)
	}
	return got
}

func FuzzTextAddsNoWordOrLine(f *testing.F) {
	f.Add("pix 1 1 1 1 1\nstats 3 ot")
	f.Add("")
	f.Fuzz(func(t *testing.T, text string) {
		last := wire.Row{ID: 2, Name: "miu", Score: wire.Score{Frags: 3}}
		if got := roundTrip(t, text, wire.Row{ID: 1, Name: text}, last); len(got) != 2 || got[1] != last {
			t.Errorf("the rows came back as %v", got)
		}
		if line := string(wire.AppendFailStats(nil, 1, text)); strings.IndexAny(line, "\r\n\x00") != len(line)-1 {
			t.Errorf("%q is not one line", line)
		}
	})
}
