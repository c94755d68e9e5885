package catalog

import (
	"net/url"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Zones must not depend on what the host has installed.
	"unicode"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/limits"
)

// report gathers problems under one path.
type report struct {
	all  *domain.Problems
	path []string
}

func newReport() report { return report{all: new(domain.Problems)} }

func (r report) under(path ...string) report {
	return report{r.all, append(r.path[:len(r.path):len(r.path)], path...)}
}

func (r report) add(problem *domain.Error) { r.all.Add(problem, r.path...) }

func (r report) err() error { return r.all.Err() }

// checkCampaign checks a campaign as it would be stored.
func checkCampaign(r report, c *ent.Campaign) {
	r.add(checkName("name", c.Name))
	r.add(domain.CheckText("description", c.Description, 0, domain.MaxTextChars))
	r.add(checkZone(c.TimeZone))
	r.add(limits.Check("perBuyerLimit", c.PerBuyerLimit))
	if c.ExternalID != nil {
		r.add(domain.CheckText("externalId", *c.ExternalID, 1, domain.MaxReferenceChars))
	}
	if c.CheckoutURL != nil {
		r.add(checkCheckoutURL(*c.CheckoutURL))
	}
	ordered := c.EndsAt.After(c.StartsAt)
	if !ordered {
		r.add(domain.Invalid("endsAt", "catalog.endBeforeStart"))
	}
	r.add(domain.CheckEnum("allocation", c.Allocation))
	switch {
	case c.Allocation == domain.FirstCome && c.DrawAt != nil:
		r.add(domain.Invalid("drawAt", "catalog.drawTimeWithoutDraw"))
	case c.Allocation != domain.Draw:
	case c.DrawAt == nil:
		r.add(domain.Invalid("drawAt", "catalog.drawNeedsTime"))
	case ordered && (!c.DrawAt.After(c.StartsAt) || !c.DrawAt.Before(c.EndsAt)):
		r.add(domain.Invalid("drawAt", "catalog.drawOutsideSale"))
	}
}

// checkVoucher checks the terms that an edit can change, but for money, which is checked as it is read.
func checkVoucher(r report, v *ent.Voucher, merchants map[int64]string) {
	if v.MerchantID != nil && merchants[*v.MerchantID] == "" {
		r.add(domain.NoMerchant("merchantId"))
	}
	r.add(checkName("title", v.Title))
	r.add(domain.CheckText("description", v.Description, 0, domain.MaxTextChars))
	r.add(domain.CheckRange("perBuyerLimit", v.PerBuyerLimit, 1, domain.MaxPerBuyerUnits))
	r.add(domain.CheckRange("holdSeconds", v.HoldSeconds, 1, domain.MaxHoldSeconds))
	if v.ValidFrom != nil && v.ValidUntil != nil && !v.ValidUntil.After(*v.ValidFrom) {
		r.add(domain.Invalid("validUntil", "catalog.validityReversed"))
	}
}

func checkFirstStock(source domain.CodeSource, stock int) *domain.Error {
	if source == domain.Imported && stock != 0 {
		return domain.Invalid("stock", "catalog.importedStockNotZero")
	}
	return domain.CheckRange("stock", stock, 0, domain.MaxStockUnits)
}

func checkName(field, name string) *domain.Error {
	if strings.TrimSpace(name) == "" {
		name = ""
	}
	return domain.CheckText(field, name, 1, domain.MaxNameChars)
}

// zoneName keeps out the other files in a host's zone folder, such as localtime and posix/UTC.
var zoneName = regexp.MustCompile(`^[A-Z][\w+-]{0,30}(/[A-Z][\w+-]{0,30}){0,2}$`)

func checkZone(name string) *domain.Error {
	// Go knows Local, and the IANA's files have Factory. Neither is a place.
	if zoneName.MatchString(name) && name != "Local" && name != "Factory" {
		if _, err := time.LoadLocation(name); err == nil {
			return nil
		}
	}
	return domain.Invalid("timeZone", "catalog.unknownTimeZone")
}

func checkCheckoutURL(address string) *domain.Error {
	if problem := domain.CheckText("checkoutUrl", address, 1, domain.MaxURLChars); problem != nil {
		return problem
	}
	parsed, err := url.Parse(strings.NewReplacer("{orderId}", "1", "{orderIds}", "1,2").Replace(address))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" ||
		strings.ContainsFunc(address, unicode.IsSpace) {
		return domain.Invalid("checkoutUrl", "catalog.badCheckoutURL")
	}
	if parsed.User != nil {
		return domain.Invalid("checkoutUrl", "catalog.passwordInCheckoutURL")
	}
	return nil
}

func tooManyVouchers(n int) *domain.Error {
	return domain.NewError(domain.InvalidInput, "catalog.tooManyVouchers", "Max", MaxVouchers, "Count", n)
}
