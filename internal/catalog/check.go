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

// minor reads a sum in minor units.
func (r report) minor(field string, sum domain.Money) int64 {
	minor, problem := sum.Minor()
	r.under(field).add(problem)
	return minor
}

// checkCampaign checks a campaign as it would be stored.
func checkCampaign(r report, c *ent.Campaign) {
	r.add(checkName("name", c.Name))
	r.add(domain.CheckText("description", c.Description, 0, domain.MaxTextChars))
	r.add(checkZone(c.TimeZone))
	if c.ExternalID != nil {
		r.add(domain.CheckText("externalId", *c.ExternalID, 1, domain.MaxReferenceChars))
	}
	if c.CheckoutURL != nil {
		r.add(checkCheckoutURL(*c.CheckoutURL))
	}
	ordered := c.EndsAt.After(c.StartsAt)
	if !ordered {
		r.add(domain.Invalid("endsAt", "The end must be after the start.", "结束时间必须晚于开始时间。"))
	}
	r.add(domain.CheckEnum("allocation", c.Allocation))
	switch {
	case c.Allocation == domain.FirstCome && c.DrawAt != nil:
		r.add(domain.Invalid("drawAt", "Only a draw has a draw time.", "只有抽签活动才有开奖时间。"))
	case c.Allocation != domain.Draw:
	case c.DrawAt == nil:
		r.add(domain.Invalid("drawAt", "A draw needs a draw time.", "抽签活动必须设置开奖时间。"))
	case ordered && (!c.DrawAt.After(c.StartsAt) || !c.DrawAt.Before(c.EndsAt)):
		r.add(domain.Invalid("drawAt", "The draw must be after the start and before the end.", "开奖时间必须晚于开始时间且早于结束时间。"))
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
		r.add(domain.Invalid("validUntil", "Validity must end after it begins.", "有效期的结束时间必须晚于开始时间。"))
	}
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
	return domain.Invalid("timeZone", "Use an IANA time zone, such as Asia/Shanghai or UTC.", "请使用 IANA 时区名称，例如 Asia/Shanghai 或 UTC。")
}

func checkCheckoutURL(address string) *domain.Error {
	if problem := domain.CheckText("checkoutUrl", address, 1, domain.MaxURLChars); problem != nil {
		return problem
	}
	parsed, err := url.Parse(strings.ReplaceAll(address, "{orderId}", "1"))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || strings.ContainsFunc(address, unicode.IsSpace) {
		return domain.Invalid("checkoutUrl",
			"Use an http or https address without spaces, such as https://shop.example/pay/{orderId}.",
			"请使用不含空格的 http 或 https 地址，例如 https://shop.example/pay/{orderId}。")
	}
	if parsed.User != nil {
		return domain.Invalid("checkoutUrl", "Every buyer sees this address. Take the user name and password out of it.", "所有买家都能看到该地址，请去掉其中的用户名和密码。")
	}
	return nil
}

func tooManyVouchers(n int) *domain.Error {
	return domain.Errorf(domain.InvalidInput, "A campaign has at most %d vouchers, not %d.", "一个活动最多 %d 张优惠券，当前为 %d 张。", MaxVouchers, n)
}
