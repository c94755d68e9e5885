package graph

import "strings"

// maxPlainBytes bounds the body that a plain request's strings keep in memory.
const maxPlainBytes = 4 << 10

// parsePlain is a shortcut for the body that nearly every purchase and payment brings: ASCII, with only strings and
// objects as variables. It never refuses. Whatever it is not sure of goes to decodeJSON; FuzzPlainBodies holds the two
// to the same answers.
func parsePlain(body []byte) (p params, ok bool) {
	if len(body) > maxPlainBytes {
		return p, false
	}
	s := plainJSON{rest: string(body)}
	for more := s.open(); more; more = s.more() {
		switch name := s.name(); {
		case name == "query":
			p.Query = s.text()
		case name == "operationName":
			if !s.take("null") {
				p.OperationName = s.text()
			}
		case name == "variables" && p.Variables == nil:
			p.Variables = s.object()
		default:
			return p, false
		}
	}
	s.skipSpace()
	return p, !s.failed && s.rest == ""
}

// plainJSON reads objects and strings. Once it has failed, every object ends.
type plainJSON struct {
	rest   string
	failed bool
}

func (s *plainJSON) skipSpace() {
	for s.rest != "" && (s.rest[0] == ' ' || s.rest[0] == '\n' || s.rest[0] == '\r' || s.rest[0] == '\t') {
		s.rest = s.rest[1:]
	}
}

func (s *plainJSON) take(token string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *plainJSON) need(token string) bool {
	s.failed = s.failed || !s.take(token)
	return !s.failed
}

// open reports whether an object with members begins.
func (s *plainJSON) open() bool { return s.need("{") && !s.take("}") }

// more reports whether another member follows.
func (s *plainJSON) more() bool { return !s.take("}") && s.need(",") }

func (s *plainJSON) object() map[string]any {
	members := map[string]any{}
	for more := s.open(); more; more = s.more() {
		name := s.name()
		if s.skipSpace(); strings.HasPrefix(s.rest, "{") {
			members[name] = s.object()
		} else {
			members[name] = s.text()
		}
	}
	return members
}

func (s *plainJSON) name() string {
	name := s.text()
	s.need(":")
	return name
}

func (s *plainJSON) text() string {
	const escapes, meanings = `"\/nrt`, "\"\\/\n\r\t"
	if !s.need(`"`) {
		return ""
	}
	var unescaped strings.Builder
	rest, start := s.rest, 0
	for i := 0; i < len(rest) && ' ' <= rest[i] && rest[i] <= '~'; i++ {
		if rest[i] == '"' {
			s.rest = rest[i+1:]
			if start == 0 {
				return rest[:i]
			}
			unescaped.WriteString(rest[start:i])
			return unescaped.String()
		}
		if rest[i] == '\\' && i+1 < len(rest) {
			escape := strings.IndexByte(escapes, rest[i+1])
			if escape < 0 {
				break
			}
			unescaped.Grow(len(rest) - start)
			unescaped.WriteString(rest[start:i])
			unescaped.WriteByte(meanings[escape])
			i++
			start = i + 1
		}
	}
	s.failed = true
	return ""
}
