package domain

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// isInvisible covers what Unicode says to draw as nothing: zero-width spaces, direction marks, soft hyphens and such.
func isInvisible(r rune) bool {
	return r > unicode.MaxASCII &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// HasInvisible reports whether text has a character that a reader cannot see.
func HasInvisible(text string) bool { return strings.ContainsFunc(text, isInvisible) }

// StripInvisible drops the characters that a reader cannot see, which come along when text is copied.
func StripInvisible(text string) string {
	if !HasInvisible(text) {
		return text
	}
	return without(text, isInvisible)
}

func without(text string, unwanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if unwanted(r) {
			return -1
		}
		return r
	}, text)
}

// foldCase is Unicode's full case folding, in which ß equals ss.
var foldCase = cases.Fold()

// plainLetters covers the letters whose mark Unicode does not count as an accent.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe")

// isAccent leaves out the marks of scripts such as Thai and Devanagari, where they are vowels.
func isAccent(r rune) bool { return r >= '\u0300' && r <= '\u036f' }

// SearchKey is what a search compares: it ignores case, width, accents and invisible characters.
func SearchKey(text string) string {
	folded := foldCase.String(norm.NFKD.String(StripInvisible(text)))
	return norm.NFC.String(plainLetters.Replace(without(folded, isAccent)))
}
