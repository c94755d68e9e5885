package acceptance_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func changeShop(s *apptest.Shop, changes apptest.Vars) *apptest.Answer {
	return s.As(domain.Owner).Do(`mutation ($changes: ShopChanges!) {
		updateShop(changes: $changes) { shop { version } userErrors { code message field } } }`, apptest.Vars{"changes": changes})
}

// uploadBlankPicture gives a picture's ID and path. Each width is another picture.
func uploadBlankPicture(t *testing.T, s *apptest.Shop, width int) (id, path string) {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 10))))
	answer := s.As(domain.Manager).Upload(`mutation ($file: Upload!) {
		uploadPicture(file: $file) { picture { id url } userErrors { code message } } }`, nil, "a.png", file.Bytes()).OK()
	return answer.String("uploadPicture.picture.id"), answer.String("uploadPicture.picture.url")
}

func TestTheShopsSettingsAreCheckedAndSavedWhole(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		read := func() string {
			const query = `{ shop { name colour termsUrl allowedDomains emailSignIn version } }`
			return s.As(domain.Owner).Must(query, nil).JSON("shop")
		}
		untouched := `{"name":"","colour":null,"termsUrl":null,"allowedDomains":[],"emailSignIn":false,"version":1}`
		assert.JSONEq(t, untouched, read())

		for field, bad := range map[string]any{
			"colour": "red;}", "termsUrl": "javascript:alert(1)", "privacyUrl": "example.com", "contactEmail": "nobody",
			"language": "fr", "logoId": "999", "refusedDomains": []string{"ann@example.com"},
			"contactPhone": strings.Repeat("1", 51), "emailSignIn": true, "emailNotices": true,
		} {
			answer := changeShop(s, apptest.Vars{"name": "Half saved", field: bad})
			assert.Equal(t, field, answer.String("updateShop.userErrors.0.field.1"))
		}
		assert.Contains(t, changeShop(s, apptest.Vars{"emailSignIn": true}).Problem().Message, "--smtp-url")
		assert.JSONEq(t, untouched, read())

		changeShop(s, apptest.Vars{
			"name": " Noodle Bar ", "colour": "F80", "termsUrl": "https://example.com/terms",
			"allowedDomains": []string{"@Example.EDU", "", "example.edu "},
		}).OK()
		changeShop(s, apptest.Vars{"termsUrl": nil}).OK()
		changeShop(s, apptest.Vars{"name": "Noodle Bar"}).OK()
		assert.JSONEq(t, `{"name":"Noodle Bar","colour":"#ff8800","termsUrl":null,"allowedDomains":["example.edu"],
			"emailSignIn":false,"version":3}`, read())
		assert.Equal(t, domain.StaleVersion, s.As(domain.Owner).Do(
			`mutation { updateShop(changes: {name: "Old"}, ifVersion: 2) { userErrors { code } } }`, nil).Code())
	})
}

func TestEveryServerHasThePicturesAndUnusedOnesGo(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		logo, logoPath := uploadBlankPicture(t, s, 10)
		banner, bannerPath := uploadBlankPicture(t, s, 20)
		dish, dishPath := uploadBlankPicture(t, s, 30)
		_, unusedPath := uploadBlankPicture(t, s, 40)
		again, _ := uploadBlankPicture(t, s, 10)
		assert.Equal(t, logo, again)
		changeShop(s, apptest.Vars{"logoId": logo}).OK()
		sale := s.Draft(apptest.Vars{"pictureId": banner}, apptest.Vars{"pictureId": dish})
		ids := apptest.Vars{"id": sale.CampaignID}

		manager := s.As(domain.Manager)
		copied := manager.Must(`mutation ($id: ID!) {
			duplicateCampaign(id: $id) { campaign { picture { url } vouchers { picture { url } } } } }`, ids)
		assert.Equal(t, bannerPath, copied.String("duplicateCampaign.campaign.picture.url"))
		assert.Equal(t, dishPath, copied.String("duplicateCampaign.campaign.vouchers.0.picture.url"))
		assert.Equal(t, domain.NotFound, manager.Do(`mutation ($id: ID!) {
			updateCampaign(id: $id, changes: {pictureId: "999"}) { userErrors { code } } }`, ids).Code())
		assert.Equal(t, domain.NotFound, manager.Do(`mutation ($id: ID!) {
			updateVoucher(id: $id, changes: {pictureId: "999"}) { userErrors { code } } }`, apptest.Vars{"id": sale.VoucherID}).Code())
		assert.JSONEq(t, `{"picture":null}`, manager.Must(`mutation ($id: ID!) {
			updateCampaign(id: $id, changes: {pictureId: null}) { campaign { picture { id } } } }`, ids).JSON("updateCampaign.campaign"))

		s.Clock.Advance(8 * 24 * time.Hour)
		_, recentPath := uploadBlankPicture(t, s, 50)
		require.NoError(t, s.App.Pictures.Prune(t.Context()))
		elsewhere := s.Second().Anonymous()
		for _, path := range []string{logoPath, bannerPath, dishPath, recentPath} {
			answer := elsewhere.Get(path)
			assert.Equal(t, "image/png", answer.Header.Get("Content-Type"))
			assert.Contains(t, answer.Header.Get("Cache-Control"), "immutable")
		}
		for _, path := range []string{unusedPath, "/pictures/" + logo, "/pictures/%00"} {
			assert.Equal(t, http.StatusNotFound, elsewhere.Get(path).Status, path)
		}
	})
}

func TestASalesHTMLHasItsPreviewOnceItIsPublished(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	changeShop(s, apptest.Vars{"name": "Tom & Jo"}).OK()
	picture, path := uploadBlankPicture(t, s, 20)
	sale := s.Draft(apptest.Vars{"name": `Secret "lunch" </title>`, "description": "Hidden\n\nnoodles", "pictureId": picture}, nil)
	html := func(c *apptest.Client) string { return c.Get("/sale/" + sale.CampaignID).Body }

	assert.Equal(t, s.Anonymous().Get("/sale/999").Body, html(s.As(domain.Owner)), "a draft looks like no sale")
	assert.Contains(t, html(s.Anonymous()), "<title>Tom &amp; Jo</title>")

	s.Publish(sale)
	published := html(s.Anonymous())
	for _, want := range []string{
		`<title>Secret &#34;lunch&#34; &lt;/title&gt;</title>`,
		`<meta property="og:title" content="Secret &#34;lunch&#34; &lt;/title&gt;">`,
		`<meta property="og:description" content="Hidden noodles">`,
		`<meta property="og:site_name" content="Tom &amp; Jo">`,
		`<meta property="og:image" content="` + s.URL + path + `">`,
	} {
		assert.Contains(t, published, want)
	}

	s.As(domain.Manager).Must(`mutation ($id: ID!) { updateCampaign(id: $id, changes: {name: "Dinner"}) { userErrors { code } } }`,
		apptest.Vars{"id": sale.CampaignID})
	apptest.Eventually(t, "the new title", func() bool { return strings.Contains(html(s.Anonymous()), "<title>Dinner<") })
}

func TestTheHomePageListsOpenSalesOnceItIsOn(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	in := func(d time.Duration) string { return s.Clock.Now().Add(d).Format(time.RFC3339) }
	s.Sale(apptest.Vars{"name": "Coming", "startsAt": in(time.Hour), "endsAt": in(2 * time.Hour)}, nil)
	s.Sale(apptest.Vars{"name": "On", "startsAt": in(-time.Hour), "endsAt": in(time.Hour)}, nil)
	s.Sale(apptest.Vars{"name": "Over", "startsAt": in(-time.Hour), "endsAt": in(10 * time.Minute)}, nil)
	s.Sale(apptest.Vars{"name": "Invited", "invitedOnly": true}, nil)
	s.Draft(apptest.Vars{"name": "Draft"}, nil)
	s.Clock.Advance(11 * time.Minute)
	listed := func() string { return s.As(domain.Owner).Must(`{ listedSales { name } }`, nil).JSON("listedSales") }

	assert.JSONEq(t, `[]`, listed())
	assert.NotContains(t, s.Anonymous().Get("/").Body, `name="storefront"`)
	changeShop(s, apptest.Vars{"homePage": true}).OK()
	assert.JSONEq(t, `[{"name":"On"},{"name":"Coming"}]`, listed())
	assert.Contains(t, s.Anonymous().Get("/").Body, `name="storefront"`)
}
