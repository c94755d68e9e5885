package app

import (
	"net/http"

	"doorbuster/internal/platform/origin"
	"doorbuster/web"
)

// describePages gives the buyers' pages their link previews.
func (a *App) describePages(where *origin.Site) func(*http.Request, int64) web.Head {
	return func(r *http.Request, campaignID int64) web.Head {
		page := a.Storefront.Page(campaignID)
		head := web.Head{
			Title: page.Title, Description: page.Summary, ShopName: page.ShopName, Icon: page.Logo,
			Settings: page.Settings, HomePage: page.HomePage,
		}
		if page.Picture != "" {
			head.Picture = where.BaseURL(r) + page.Picture
		}
		return head
	}
}
