package shop

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	// pageFreshFor is how long a page's HTML may lag behind an edit, so that a crowd costs one read a second.
	pageFreshFor = time.Second
	// pageTimeout is short because the page works without what is read.
	pageTimeout = time.Second
	cachedPages = 1024
	// maxSummaryChars is more than any link preview shows.
	maxSummaryChars = 300
)

// Page is what a public page's HTML says before any script runs. Pictures are paths on this server.
type Page struct {
	Title, Summary, Picture string
	ShopName, Logo          string
	// Settings is the JSON of what the page's script needs to draw the shop.
	Settings string
	HomePage bool

	// ofSale is false for the page of the shop as a whole.
	ofSale bool
}

type cachedPage struct {
	page *Page
	// due is when to read it again, in Unix nanoseconds.
	due atomic.Int64
}

// Page describes a published sale. For a draft, or an ID that names nothing such as 0, it describes the shop alone.
// While the database does not answer, it gives what it last knew.
func (s *Service) Page(campaignID int64) *Page {
	known, ok := s.pages.Get(campaignID)
	if ok {
		// One caller reads it again. The rest of the crowd does not wait for that.
		now, due := time.Now(), known.due.Load()
		if now.UnixNano() < due || !known.due.CompareAndSwap(due, now.Add(pageFreshFor).UnixNano()) {
			return known.page
		}
	}
	page, err := s.pageReads.Do(campaignID)
	switch {
	case err != nil && ok:
		return known.page
	case err != nil:
		if whole, ok := s.pages.Get(0); ok {
			return whole.page
		}
		return &Page{}
	case page.ofSale || campaignID == 0:
		fresh := &cachedPage{page: page}
		fresh.due.Store(time.Now().Add(pageFreshFor).UnixNano())
		s.pages.Add(campaignID, fresh)
	default:
		// A miss is not kept: a link shared the moment after publishing must have its preview.
		s.pages.Remove(campaignID)
	}
	return page
}

func (s *Service) readPages(ctx context.Context, ids []int64) (map[int64]*Page, error) {
	whole, err := s.readShopPage(ctx)
	if err != nil {
		return nil, err
	}
	pages := map[int64]*Page{}
	for _, id := range ids {
		pages[id] = whole
	}
	sales, err := s.DB.Campaign.Query().
		Where(database.In(campaign.FieldID, ids), campaign.PhaseNEQ(domain.PhaseDraft)).All(ctx)
	if err != nil {
		return nil, err
	}
	for _, sale := range sales {
		picture, err := s.pathOf(sale.PictureID)
		if err != nil {
			return nil, err
		}
		page := *whole
		page.ofSale, page.Title, page.Summary = true, sale.Name, summary(sale.Description)
		page.Picture = cmp.Or(picture, whole.Logo)
		pages[sale.ID] = &page
	}
	return pages, nil
}

func (s *Service) readShopPage(ctx context.Context) (*Page, error) {
	settings, err := Read(ctx, s.DB.Client)
	if err != nil {
		return nil, err
	}
	logo, err := s.pathOf(settings.LogoID)
	if err != nil {
		return nil, err
	}
	public, err := json.Marshal(publicSettings(settings, logo))
	return &Page{
		Title: settings.Name, ShopName: settings.Name, Picture: logo, Logo: logo,
		Settings: string(public), HomePage: settings.HomePage,
	}, err
}

// publicSettings has the fields of Storefront in web/src/sale/storefront.ts.
func publicSettings(s *ent.Shop, logo string) map[string]any {
	return map[string]any{
		"name": s.Name, "logoUrl": logo, "colour": s.Colour,
		"contactEmail": s.ContactEmail, "contactPhone": s.ContactPhone, "contactAddress": s.ContactAddress,
		"termsUrl": s.TermsURL, "privacyUrl": s.PrivacyURL, "emailSignIn": s.EmailSignIn, "homePage": s.HomePage,
	}
}

func (s *Service) pathOf(pictureID *int64) (string, error) {
	picture, err := s.Pictures.Find(pictureID)
	if picture == nil {
		return "", err
	}
	return picture.URL, nil
}

// summary is the start of a description, on one line.
func summary(description string) string {
	line := []rune(strings.Join(strings.Fields(description), " "))
	if len(line) > maxSummaryChars {
		return string(line[:maxSummaryChars-1]) + "…"
	}
	return string(line)
}
