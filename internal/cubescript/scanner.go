// Package cubescript reads the game's scripting language without running it, and writes the lines
// that players paste into its console.
package cubescript

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Statement is one command with its arguments.
type Statement struct {
	Line  int
	Words []Word
}

// Word is a command's name or one argument.
type Word struct {
	Text string
	// Computed marks a word whose value only the game could work out: $x, (…), or a block with an @.
	Computed bool
	// Nested marks [a block] or (an expression), which may hold statements of its own.
	Nested bool
}

// Scanner splits CubeScript into statements as the game's engine/command.cpp does, but runs nothing.
type Scanner struct {
	rest string
	line int
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NewScanner returns a scanner at the start of script.
func NewScanner(script string) *Scanner { return &Scanner{rest: newlines.Replace(script), line: 1} }

// Next returns the next statement, or one without words at the end of the script.
func (s *Scanner) Next() (Statement, error) {
	var st Statement
	for {
		s.rest = strings.TrimLeftFunc(s.rest, isBlank)
		switch {
		case s.rest == "":
			return st, nil
		case strings.HasPrefix(s.rest, "//"):
			s.take(lineEnd(s.rest))
		case s.rest[0] == '\n' || s.rest[0] == ';':
			s.take(1)
			if len(st.Words) > 0 {
				return st, nil
			}
		default:
			if len(st.Words) == 0 {
				st.Line = s.line
			}
			w, err := s.word()
			if err != nil {
				return Statement{Line: s.line}, err
			}
			st.Words = append(st.Words, w)
		}
	}
}

func (s *Scanner) word() (Word, error) {
	switch first := s.rest[0]; first {
	case '"':
		end := stringEnd(s.rest)
		text := unescape(s.take(end)[1:])
		s.rest = strings.TrimPrefix(s.rest, `"`) // As in the game, the end of the line closes a string too.
		return Word{Text: text}, nil
	case '[', '(':
		end := blockEnd(s.rest)
		if end < 0 {
			return Word{}, fmt.Errorf("this %c is never closed", first)
		}
		text := s.take(end + 1)[1:end]
		return Word{Text: text, Nested: true, Computed: first == '(' || strings.Contains(text, "@")}, nil
	case ']', ')':
		// The game complains of a stray bracket and reads on. Text such as "# 1) admins" has them.
		return Word{Text: s.take(1), Computed: true}, nil
	default:
		return Word{Text: s.take(wordEnd(s.rest)), Computed: first == '$'}, nil
	}
}

func (s *Scanner) take(n int) string {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	s.line += strings.Count(taken, "\n")
	return taken
}

// isBlank also takes the no-break spaces of text copied from a forum, and the byte order marks of joined files.
func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) || r == '\uFEFF' }

func lineEnd(text string) int {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return i
	}
	return len(text)
}

// stringEnd returns where the string that opens text stops: at its closing quote or the end of the line.
func stringEnd(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"', '\n':
			return i
		case '^':
			i++
		}
	}
	return len(text)
}

// blockEnd returns the index of the bracket that closes the one that opens text, or -1.
func blockEnd(text string) int {
	open, closing := text[0], byte(']')
	if open == '(' {
		closing = ')'
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i += stringEnd(text[i:])
		case strings.HasPrefix(text[i:], "//"):
			i += lineEnd(text[i:])
		case c == open:
			depth++
		case c == closing:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// wordEnd returns where the bare word that opens text stops. Brackets that open inside it belong to it.
func wordEnd(text string) int {
	var open []rune
	for i, r := range text {
		switch {
		case r == '"' || r == ';' || r == '\n' || isBlank(r) || strings.HasPrefix(text[i:], "//"):
			return i
		case r == '[':
			open = append(open, ']')
		case r == '(':
			open = append(open, ')')
		case r == ']' || r == ')':
			if len(open) == 0 || open[len(open)-1] != r {
				return i
			}
			open = open[:len(open)-1]
		}
	}
	return len(text)
}

func unescape(text string) string {
	var out strings.Builder
	for {
		before, after, escaped := strings.Cut(text, "^")
		out.WriteString(before)
		if !escaped || after == "" {
			return out.String()
		}
		_, size := utf8.DecodeRuneInString(after)
		if i := strings.IndexByte("ntf", after[0]); i >= 0 {
			out.WriteByte("\n\t\f"[i])
		} else {
			out.WriteString(after[:size])
		}
		text = after[size:]
	}
}
