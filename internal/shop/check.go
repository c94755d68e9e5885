package shop

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
)

const (
	maxPhoneChars   = 50
	maxAddressChars = 500
	maxDomainChars  = 253
	maxDomains      = 1000
)

// reader checks a setting that is not blank, and gives it as it is stored.
type reader func(field, typed string) (string, *domain.Error)

func textUpTo(most int) reader {
	return func(field, typed string) (string, *domain.Error) {
		return typed, domain.CheckText(field, typed, 1, most)
	}
}

var colourPattern = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

// readColour gives #rrggbb.
func readColour(field, typed string) (string, *domain.Error) {
	match := colourPattern.FindStringSubmatch(strings.ToLower(typed))
	if match == nil {
		return "", domain.Invalid(field, "shop.badColour")
	}
	if d := match[1]; len(d) == 3 {
		return string([]byte{'#', d[0], d[0], d[1], d[1], d[2], d[2]}), nil
	}
	return "#" + match[1], nil
}

func readEmail(field, typed string) (string, *domain.Error) {
	if !domain.IsEmail(typed) {
		return "", domain.Invalid(field, "shop.badEmail")
	}
	return textUpTo(domain.MaxBuyerIDBytes)(field, typed)
}

// readLink keeps out addresses such as javascript:, which would run in a buyer's browser.
func readLink(field, typed string) (string, *domain.Error) {
	parsed, err := url.Parse(typed)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" ||
		parsed.User != nil || strings.ContainsFunc(typed, unicode.IsSpace) {
		return "", domain.Invalid(field, "shop.badLink")
	}
	return textUpTo(domain.MaxURLChars)(field, typed)
}

func checkLanguage(tag string) *domain.Error {
	if slices.Contains(messages.Languages(), tag) {
		return nil
	}
	return domain.Invalid("language", "common.notOneOf", "Choices", strings.Join(messages.Languages(), ", "))
}

var domainPattern = regexp.MustCompile(`^[\pL\pM\pN-]+(\.[\pL\pM\pN-]+)*$`)

// readDomains gives a sorted list in lower case. A domain covers its subdomains, so "@" or "*." before one is dropped.
func readDomains(field string, typed []string, problems *domain.Problems) []string {
	if len(typed) > maxDomains {
		problems.Add(domain.Invalid(field, "shop.tooManyDomains", "Max", maxDomains), "changes")
		return nil
	}
	domains := []string{}
	for i, text := range typed {
		name := strings.TrimLeft(strings.ToLower(strings.TrimSpace(domain.StripInvisible(text))), "@*.")
		if problem := domain.CheckText(strconv.Itoa(i), text, 0, maxDomainChars); problem != nil {
			problems.Add(problem, "changes", field)
		} else if domainPattern.MatchString(name) {
			domains = append(domains, name)
		} else if strings.TrimSpace(text) != "" {
			problems.Add(domain.Invalid(strconv.Itoa(i), "shop.badDomain", "Text", text), "changes", field)
		}
	}
	slices.Sort(domains)
	return slices.Compact(domains)
}
