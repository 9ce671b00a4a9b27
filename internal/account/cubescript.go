package account

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A statement is one CubeScript command with its arguments.
type statement struct {
	line  int
	words []scriptWord
}

type scriptWord struct {
	text string
	// computed marks a word whose value only the game could work out: $x, (…), or a block with an @.
	computed bool
	// nested marks [a block] or (an expression), which may hold statements of its own.
	nested bool
}

// scanner splits CubeScript into statements as the game's engine/command.cpp does, but runs nothing.
type scanner struct {
	rest string
	line int
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func newScanner(script string) *scanner { return &scanner{rest: newlines.Replace(script), line: 1} }

// next returns the next statement, or one without words at the end of the script.
func (s *scanner) next() (statement, error) {
	var st statement
	for {
		s.rest = strings.TrimLeftFunc(s.rest, isBlank)
		switch {
		case s.rest == "":
			return st, nil
		case strings.HasPrefix(s.rest, "//"):
			s.take(lineEnd(s.rest))
		case s.rest[0] == '\n' || s.rest[0] == ';':
			s.take(1)
			if len(st.words) > 0 {
				return st, nil
			}
		default:
			if len(st.words) == 0 {
				st.line = s.line
			}
			w, err := s.word()
			if err != nil {
				return statement{line: s.line}, err
			}
			st.words = append(st.words, w)
		}
	}
}

func (s *scanner) word() (scriptWord, error) {
	switch first := s.rest[0]; first {
	case '"':
		end := stringEnd(s.rest)
		text := unescape(s.take(end)[1:])
		s.rest = strings.TrimPrefix(s.rest, `"`) // As in the game, the end of the line closes a string too.
		return scriptWord{text: text}, nil
	case '[', '(':
		end := blockEnd(s.rest)
		if end < 0 {
			return scriptWord{}, fmt.Errorf("this %c is never closed", first)
		}
		text := s.take(end + 1)[1:end]
		return scriptWord{text: text, nested: true, computed: first == '(' || strings.Contains(text, "@")}, nil
	case ']', ')':
		// The game complains of a stray bracket and reads on. Text such as "# 1) admins" has them.
		return scriptWord{text: s.take(1), computed: true}, nil
	default:
		return scriptWord{text: s.take(wordEnd(s.rest)), computed: first == '$'}, nil
	}
}

func (s *scanner) take(n int) string {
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
