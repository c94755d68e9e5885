package auth

import (
	"strings"
	"time"
)

// plainHeaders are the ways in which JWT libraries write an HS256 header.
var plainHeaders = [...]string{
	tokenHeader,
	"eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9.", // {"typ":"JWT","alg":"HS256"}
	"eyJhbGciOiJIUzI1NiJ9.",                 // {"alg":"HS256"}
}

// parsePlain is a shortcut for the token that nearly every purchase brings: a usual header, and a flat object of
// ASCII strings and whole numbers. It never refuses. Whatever it is not sure of goes to parse, which has the last
// word; FuzzPlainTokens holds the two to the same answers.
func (t *sharedTokens) parsePlain(token string, now time.Time) (g grant, ok bool) {
	for _, header := range plainHeaders {
		ok = ok || strings.HasPrefix(token, header)
	}
	if !ok {
		return g, false
	}
	rest, ok := t.signer.open(token)
	if !ok || !strings.HasPrefix(rest, "{") {
		return g, false
	}
	var issuer, audience string
	for more := true; more; more = strings.HasPrefix(rest, ",") {
		var m member
		if m, rest, ok = cutMember(rest[1:]); !ok {
			return g, false
		}
		switch m.name {
		case "sub":
			g.subject, ok = m.text, m.isText
		case "doorbuster_campaign":
			g.campaign, ok = m.text, m.isText
		case "iss":
			issuer, ok = m.text, m.isText
		case "aud":
			audience, ok = m.text, m.text == t.ours
		case "jti":
			ok = m.isText
		case "exp":
			g.expires, ok = time.Unix(m.number, 0), !m.isText
		case "nbf":
			ok = !m.isText && m.number <= now.Unix()
		case "iat":
			ok = !m.isText
		}
		if !ok {
			return g, false
		}
	}
	return g, rest == "}" && now.Before(g.expires) &&
		(t.issuer == "" || issuer == t.issuer) && (t.audience == "" || audience == t.audience)
}

// member is a name in a JSON object, with a string or a number.
type member struct {
	name, text string
	number     int64
	isText     bool
}

func cutMember(s string) (m member, rest string, ok bool) {
	// encoding/json would match "EXP" to exp, so a name with a capital is not plain.
	if m.name, s, ok = cutText(s); !ok || !strings.HasPrefix(s, ":") || strings.ToLower(m.name) != m.name {
		return m, "", false
	}
	s = s[1:]
	if m.text, rest, m.isText = cutText(s); m.isText {
		return m, rest, true
	}
	const maxDigits = 12 // The library reads numbers as floats, which are exact this far.
	n := 0
	for ; n < len(s) && n < maxDigits && '0' <= s[n] && s[n] <= '9'; n++ {
		m.number = m.number*10 + int64(s[n]-'0')
	}
	return m, s[n:], n > 0 && s[0] != '0'
}

// cutText reads a JSON string of printable ASCII without escapes.
func cutText(s string) (text, rest string, ok bool) {
	if !strings.HasPrefix(s, `"`) {
		return "", "", false
	}
	for i := 1; i < len(s) && ' ' <= s[i] && s[i] <= '~' && s[i] != '\\'; i++ {
		if s[i] == '"' {
			return s[1:i], s[i+1:], true
		}
	}
	return "", "", false
}
