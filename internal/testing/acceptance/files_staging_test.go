package acceptance_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/ent/upload"
	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

// A halted import has stored stagedBeforeHalt rows of its file.
const (
	haltedRows       = 2500
	stagedBeforeHalt = 2000
)

// haltImports plants another server's unfinished import of C02499, as a code and as a buyer. An import of a file
// that ends there waits for it, halfway through, until resume is called.
func haltImports(t *testing.T, db *database.DB, sale apptest.Sale) (resume func()) {
	ctx := t.Context()
	campaignID, _ := strconv.ParseInt(sale.CampaignID, 10, 64)
	voucherID, _ := strconv.ParseInt(sale.VoucherID, 10, 64)
	var codes, buyers *ent.Upload
	require.NoError(t, db.Tx(ctx, func(tx *ent.Tx) error {
		rival := func() *ent.UploadCreate {
			return tx.Upload.Create().SetCampaignID(campaignID).SetState(upload.StateStaging).SetTouchedAt(time.Now().Add(time.Hour))
		}
		codes, buyers = rival().SetVoucherID(voucherID).SaveX(ctx), rival().SaveX(ctx)
		tx.PoolCode.Create().SetUploadID(codes.ID).SetVoucherID(voucherID).SetCodeKey("C02499").SetCodeText("C02499").ExecX(ctx)
		return tx.Invite.Create().SetUploadID(buyers.ID).SetCampaignID(campaignID).SetBuyerID("C02499").Exec(ctx)
	}))
	return func() { silenceUploads(t, db, codes.ID, buyers.ID) }
}

// silenceUploads makes it an hour since these imports were last heard from.
func silenceUploads(t *testing.T, db *database.DB, ids ...int64) {
	require.NoError(t, db.Tx(t.Context(), func(tx *ent.Tx) error {
		return tx.Upload.Update().Where(upload.IDIn(ids...)).SetTouchedAt(time.Now().Add(-time.Hour)).Exec(t.Context())
	}))
}

// startHaltedImport returns once progress, as another client sees it, has reached the halt.
func startHaltedImport(t *testing.T, sender, watcher *apptest.Client, mutation, id string) <-chan *apptest.Answer {
	answer := make(chan *apptest.Answer, 1)
	go func() {
		answer <- sender.Upload(mutation, apptest.Vars{"id": id, "key": "halted"}, "a.csv", []byte(numberedFile("C", 0, haltedRows)))
	}()
	apptest.Eventually(t, "the import is halfway", func() bool {
		progress := watcher.Must(`{ importProgress(progressKey: "halted") { done total } }`, nil)
		return progress.Int("importProgress.done") == stagedBeforeHalt && progress.Int("importProgress.total") == haltedRows
	})
	return answer
}

func TestSaleGoesOnBesideAnUnfinishedImport(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, emptyPool())
		importCodeFile(s, sale, "FIRST-1").OK()
		resume := haltImports(t, s.App.DB, sale)
		answer := startHaltedImport(t, s.As(domain.Manager), s.Second().As(domain.Manager), importCodesText, sale.VoucherID)

		assert.Equal(t, "FIRST-1", s.Buyer("kim").Buy(sale.VoucherID, "a").VoucherCode)
		assert.Equal(t, domain.SoldOut, s.Buyer("lee").Buy(sale.VoucherID, "a").Code(), "staged codes are not for sale")
		requireSoundPools(t, s.App.DB)

		resume()
		requireImported(t, <-answer, haltedRows, 0)
		assert.Equal(t, "C00000", s.Buyer("lee").Buy(sale.VoucherID, "a").VoucherCode)
		assert.Equal(t, haltedRows-1, s.Remaining(sale.VoucherID))
		requireSoundPools(t, s.App.DB)
	})
}

func TestStagedBuyersAreNotYetInvited(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		sale, manager := s.Sale(apptest.Vars{"invitedOnly": true}, nil), s.As(domain.Manager)
		resume := haltImports(t, s.App.DB, sale)
		answer := startHaltedImport(t, manager, manager, importBuyersText, sale.CampaignID)

		assert.Equal(t, domain.NotInvited, s.Buyer("C00001").Buy(sale.VoucherID, "a").Code())
		assert.Equal(t, 1, changeInvited(s, "add", sale, "C00002").OK().Int("change.changed"))
		assert.Equal(t, []string{"C00002"}, searchInvited(s, sale, ""))
		assert.Len(t, fetchCSV(t, manager, "invited.csv?campaignId="+sale.CampaignID), 1)

		resume()
		(<-answer).OK()
		s.Buyer("C00001").Buy(sale.VoucherID, "a").OK()
		assert.Len(t, fetchCSV(t, manager, "invited.csv?campaignId="+sale.CampaignID), haltedRows)
	})
}

// forgiving turns a lost connection into an empty answer, for a request whose server is meant to die.
type forgiving struct{ http.RoundTripper }

func (f forgiving) RoundTrip(r *http.Request) (*http.Response, error) {
	if response, err := f.RoundTripper.RoundTrip(r); err == nil {
		return response, nil
	}
	return &http.Response{StatusCode: http.StatusBadGateway, Body: io.NopCloser(strings.NewReader(""))}, nil
}

func TestImportIsAllOrNothingWhenTheServerIsKilled(t *testing.T) {
	dbtest.EachConfig(t, func(t *testing.T, cfg database.Config) {
		args := []string{"serve", "--data-dir", cfg.DataDir}
		if cfg.URL != "" {
			args = []string{"serve", "--database-url", cfg.URL, "--redis-url", testenv.Redis(t), "--db-max-conns", "8"}
		}
		server, db := testenv.Serve(t, args...), dbtest.Open(t, cfg)
		keys, err := auth.New(t.Context(), auth.Config{DB: db, Clock: time.Now})
		require.NoError(t, err)
		_, key, err := keys.CreateKey(t.Context(), domain.System(), "owner", domain.Owner, nil)
		require.NoError(t, err)
		s := apptest.Remote(t, server.URL(), key)

		sale, sender := s.Sale(nil, emptyPool()), s.As(domain.Owner)
		sender.HTTP.Transport = forgiving{sender.HTTP.Transport}
		haltImports(t, db, sale)
		answer := startHaltedImport(t, sender, s.As(domain.Owner), importCodesText, sale.VoucherID)
		require.NoError(t, server.Restart())
		require.Equal(t, http.StatusBadGateway, (<-answer).Status)

		assert.Equal(t, stagedBeforeHalt+1, db.PoolCode.Query().CountX(t.Context()))
		assert.Zero(t, s.Remaining(sale.VoucherID))
		assert.Equal(t, domain.SoldOut, s.Buyer("kim").Buy(sale.VoucherID, "a").Code())
		requireSoundPools(t, db)

		silenceUploads(t, db, db.Upload.Query().IDsX(t.Context())...)
		requireImported(t, importCodeFile(s, sale, numberedFile("C", 1000, haltedRows)), haltedRows-1000, 0)
		apptest.Eventually(t, "the rest is swept away", func() bool { return db.PoolCode.Query().CountX(t.Context()) == haltedRows-1000 })
		requireSoundPools(t, db)
	})
}
