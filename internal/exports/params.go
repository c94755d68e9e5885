package exports

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
)

// params reads a query string strictly: a misspelt or empty filter must not widen an export.
type params struct {
	request  *http.Request
	values   url.Values
	known    []string
	problems domain.Problems
}

func readParams(r *http.Request) *params {
	values, err := url.ParseQuery(r.URL.RawQuery)
	p := &params{request: r, values: values}
	if err != nil {
		p.problems.Add(domain.NewError(domain.InvalidInput, "exports.badQueryString"))
	}
	return p
}

// text is nil for a parameter that is absent or at fault, as are the other readers.
func (p *params) text(name string) *string {
	p.known = append(p.known, name)
	given := p.values[name]
	if len(given) == 0 {
		return nil
	}
	problem := domain.CheckText(name, given[0], 1, domain.MaxURLChars)
	if len(given) > 1 {
		problem = domain.Invalid(name, "exports.repeatedParameter")
	}
	if p.problems.Add(problem); problem != nil {
		return nil
	}
	return &given[0]
}

func parsed[T any](p *params, name string, parse func(string) (T, *domain.Error)) *T {
	text := p.text(name)
	if text == nil {
		return nil
	}
	v, problem := parse(*text)
	if p.problems.Add(problem, name); problem != nil {
		return nil
	}
	return &v
}

func (p *params) id(name string) *int64 { return parsed(p, name, domain.ParseID) }

func (p *params) requiredID(name string) int64 { return required(p, name, p.id(name)) }

func (p *params) requiredInstant(name string) time.Time { return required(p, name, p.instant(name)) }

func required[T any](p *params, name string, value *T) (zero T) {
	if value != nil {
		return *value
	}
	if !p.values.Has(name) {
		p.problems.Add(domain.Invalid(name, "exports.missingParameter", "Name", name))
	}
	return zero
}

// zone is the one that the file's times are to be in.
func (p *params) zone() *time.Location {
	name := p.text("timeZone")
	if name == nil {
		return nil
	}
	zone, err := time.LoadLocation(*name)
	if err != nil || *name == "Local" {
		p.problems.Add(domain.Invalid("timeZone", "catalog.unknownTimeZone"))
		return nil
	}
	return zone
}

func (p *params) instant(name string) *time.Time {
	return parsed(p, name, func(text string) (time.Time, *domain.Error) {
		// The plus of an offset that was not percent-encoded arrives as a space.
		return domain.ParseTime(strings.ReplaceAll(text, " ", "+"))
	})
}

func (p *params) flag(name string) *bool {
	return parsed(p, name, func(text string) (bool, *domain.Error) {
		if text != "true" && text != "false" {
			return false, domain.NewError(domain.InvalidInput, "exports.notBoolean")
		}
		return text == "true", nil
	})
}

func (p *params) statuses(name string) []domain.OrderStatus {
	p.known = append(p.known, name)
	var list []domain.OrderStatus
	for _, given := range p.values[name] {
		for text := range strings.SplitSeq(given, ",") {
			if status := domain.OrderStatus(strings.ToUpper(strings.TrimSpace(text))); !slices.Contains(list, status) {
				list = append(list, status)
			}
		}
	}
	p.problems.Add(domain.CheckEnum(name, list...))
	return list
}

// language is that of the headers. It ignores Accept-Language, so that one address always gives one layout.
func (p *params) language() string {
	lang := p.text("lang")
	if lang == nil {
		return messages.English
	}
	base, _, _ := strings.Cut(*lang, "-") // As in zh-CN.
	if spoken := messages.Languages(); !slices.Contains(spoken, base) {
		others, last := strings.Join(spoken[:len(spoken)-1], ", "), spoken[len(spoken)-1]
		p.problems.Add(domain.Invalid("lang", "exports.unknownLanguage", "Others", others, "Last", last))
	}
	return base
}

// finish refuses what nobody has read, and gives all the problems.
func (p *params) finish() error {
	for _, name := range slices.Sorted(maps.Keys(p.values)) {
		if !slices.Contains(p.known, name) {
			p.problems.Add(domain.Invalid(name, "exports.unknownParameter", "Name", name, "Choices", strings.Join(p.known, ", ")))
			break
		}
	}
	return p.problems.Err()
}

// audited lists the parameters that were given, without the values that could name a buyer.
func (p *params) audited() (changes audit.Changes) {
	for _, name := range p.known {
		switch {
		case !p.values.Has(name):
		case name == "buyerId", name == "search", name == "paymentReference":
			changes = changes.With(name, nil, "(hidden)")
		default:
			changes = changes.With(name, nil, strings.Join(p.values[name], ","))
		}
	}
	return changes
}
