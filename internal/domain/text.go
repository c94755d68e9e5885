// Package domain holds the vocabulary that every other package shares: money, codes, states, callers and coded
// errors. It does no I/O.
package domain

import (
	"fmt"

	"golang.org/x/text/language"
)

// Text is a message for people, in each language that Doorbuster speaks.
type Text struct{ EN, ZH string }

// Textf formats both languages with the same arguments.
func Textf(en, zh string, args ...any) Text {
	if len(args) == 0 {
		return Text{en, zh}
	}
	return Text{fmt.Sprintf(en, args...), fmt.Sprintf(zh, args...)}
}

// For picks the language that an Accept-Language header prefers, and English if it names neither.
func (t Text) For(acceptLanguage string) string {
	const maxHeaderBytes = 256
	if acceptLanguage == "" || t.ZH == "" || len(acceptLanguage) > maxHeaderBytes {
		return t.EN
	}
	tags, _, _ := language.ParseAcceptLanguage(acceptLanguage)
	for _, tag := range tags {
		switch base, _, _ := tag.Raw(); base.String() {
		case "zh":
			return t.ZH
		case "en":
			return t.EN
		}
	}
	return t.EN
}
