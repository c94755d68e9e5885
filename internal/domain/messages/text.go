// Package messages holds all that the server says to people, in every language that it speaks. The sentences are in
// go-i18n catalogues, named catalogues/<area>.<language>.json. Code names a message by its ID, and the edge of the
// program picks the language.
package messages

import (
	"fmt"
	"slices"
)

// Text is a message that is not yet in any language.
type Text struct {
	ID string
	// values alternate between a placeholder's name and what it stands for.
	values []any
}

// New names a message and fills its placeholders: New("common.tooShort", "Min", 8). A value may itself be a Text.
func New(id string, namesAndValues ...any) Text { return Text{id, namesAndValues} }

// With returns a copy that has one more placeholder filled.
func (t Text) With(name string, value any) Text {
	return Text{t.ID, append(slices.Clip(t.values), name, value)}
}

// For gives the message in the language that an Accept-Language header prefers, or else in English.
func (t Text) For(acceptLanguage string) string {
	all := builtIn()
	return all.Say(t, all.Pick(acceptLanguage))
}

// String gives the message in English, as logs and the command line show it.
func (t Text) String() string { return t.For(English) }

func (t Text) placeholders(say func(Text) string) map[string]any {
	if len(t.values) == 0 {
		return nil
	}
	filled := make(map[string]any, len(t.values)/2)
	for i := 1; i < len(t.values); i += 2 {
		value := t.values[i]
		if inner, ok := value.(Text); ok {
			value = say(inner)
		}
		filled[fmt.Sprint(t.values[i-1])] = value
	}
	return filled
}
