package sheets

import "unicode/utf8"

// maxExamples of one shape are named in warnings. The rest are counted.
const maxExamples = 20

type valueKind uint8

const (
	phraseKind  valueKind = iota // not given
	chineseKind                  // 第二批
	wordKind                     // unknown
	mixedKind                    // AB12
	numberKind                   // 1234
	addressKind                  // kim@example.com
)

// A shape is what a value looks like at a glance.
type shape struct {
	kind   valueKind
	length int
	lower  bool
}

func shapeOf(text string) shape {
	s := shape{kind: mixedKind, length: utf8.RuneCountInString(text), lower: hasLower(text)}
	switch {
	case hasSpace(text):
		s.kind = phraseKind
	case hasAt(text):
		return shape{kind: addressKind} // Addresses vary by nature.
	case !isASCII(text) && hasHan(text):
		s.kind = chineseKind
	case allDigits(text):
		s.kind = numberKind
	case !hasDigit(text):
		s.kind = wordKind
	}
	return s
}

// resembles allows for chance: some random codes have no digit or no letter, but they are as long as the rest.
func (s shape) resembles(other shape) bool {
	couldBeRandom := func(k valueKind) bool { return k >= wordKind && k <= numberKind }
	return s.kind == other.kind ||
		couldBeRandom(s.kind) && couldBeRandom(other.kind) && s.length == other.length && (!s.lower || other.lower)
}

// outliers finds the values that are unlike the others, such as a placeholder or a title in the middle of a list.
type outliers struct {
	groups map[shape]*shapeGroup
	total  int
}

type shapeGroup struct {
	count    int
	examples []Value
}

func (o *outliers) see(v Value) {
	if o.groups == nil {
		o.groups = map[shape]*shapeGroup{}
	}
	s := shapeOf(v.Text)
	group := o.groups[s]
	if group == nil {
		group = &shapeGroup{}
		o.groups[s] = group
	}
	o.total++
	if group.count++; group.count <= maxExamples {
		group.examples = append(group.examples, Value{Line: v.Line, Text: excerpt(v.Text)})
	}
}

func (o *outliers) warn(warnings *Problems) {
	usualLength := o.usualLength()
	for s, group := range o.groups {
		// Counting up gains a digit, so a difference of one is no sign.
		oddLength := usualLength > 0 && (s.length < usualLength-1 || s.length > usualLength+1) && s.kind != addressKind
		if !oddLength && !o.isRare(s) {
			continue
		}
		for _, v := range group.examples {
			warnings.Add(NewProblem(v.Line, "sheets.unlikeOthers", "Text", v.Text))
		}
		if more := group.count - maxExamples; more > 0 {
			warnings.Add(NewProblem(group.examples[maxExamples-1].Line, "sheets.moreUnlikeOthers", "Rows", more))
		}
	}
}

func (o *outliers) isRare(s shape) bool {
	alike := 0
	for other, group := range o.groups {
		if s.resembles(other) {
			alike += group.count
		}
	}
	// Words are suspect sooner than IDs of a second form, which a list of buyers often has.
	outnumbered := 10
	if s.kind <= wordKind {
		outnumbered = 2
	}
	return alike*outnumbered <= o.total-alike
}

// usualLength is the length that five values in six have, or 0.
func (o *outliers) usualLength() int {
	counts := map[int]int{}
	for s, group := range o.groups {
		if counts[s.length] += group.count; 6*counts[s.length] >= 5*o.total {
			return s.length
		}
	}
	return 0
}
