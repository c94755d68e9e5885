package acceptance_test

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/ent/upload"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func changeEntry(s *apptest.Shop, verb, buyer, voucherID string) {
	s.Buyer(buyer).Must(`mutation($id: ID!) { `+verb+`Queue(voucherId: $id) { userErrors { code message } } }`, apptest.Vars{"id": voucherID})
}

func TestCampaignSeedIsCommittedToAndShownOnlyAfterTheDraw(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		drawAt := s.Clock.Freeze().Add(time.Hour)
		sale := s.Draft(apptest.Vars{"allocation": "DRAW", "drawAt": drawAt.Add(time.Minute)}, nil)
		read := func() (commitment, seed string) {
			answer := s.As(domain.Owner).Must(`query($id: ID!) { campaign(id: $id) { drawCommitment drawSeed } }`, apptest.Vars{"id": sale.CampaignID})
			return answer.String("campaign.drawCommitment"), answer.String("campaign.drawSeed")
		}
		commitment, _ := read()
		require.Empty(t, commitment)
		s.Publish(sale)
		published, _ := read()

		editCampaign(s, sale.CampaignID, apptest.Vars{"allocation": "FIRST_COME"}).OK()
		editCampaign(s, sale.CampaignID, apptest.Vars{"allocation": "DRAW", "drawAt": drawAt}).OK()
		changeEntry(s, "join", "kim", sale.VoucherID)
		assertRefusedAt(t, editCampaign(s, sale.CampaignID, apptest.Vars{"drawAt": drawAt.Add(time.Second)}), domain.InvalidState, "changes.drawAt")
		assertRefusedAt(t, editCampaign(s, sale.CampaignID, apptest.Vars{"allocation": "FIRST_COME"}), domain.InvalidState, "changes.allocation")
		assertRefusedAt(t, editCampaign(s, sale.CampaignID, apptest.Vars{"endsAt": drawAt}), domain.InvalidInput, "changes.drawAt")
		editCampaign(s, sale.CampaignID, apptest.Vars{"name": "A form sends every field", "allocation": "DRAW", "drawAt": drawAt}).OK()

		actOnCampaign(s, "pause", sale.CampaignID).OK()
		s.Clock.Set(drawAt)
		_, seed := read()
		require.Empty(t, seed, "a paused draw has not been made")
		actOnCampaign(s, "resume", sale.CampaignID).OK()
		apptest.Eventually(t, "the seed is shown", func() bool { commitment, seed = read(); return seed != "" })
		raw, err := hex.DecodeString(seed)
		require.NoError(t, err)
		sum := sha256.Sum256(raw)
		assert.Len(t, raw, 32)
		assert.Equal(t, published, hex.EncodeToString(sum[:]))
		assert.Equal(t, published, commitment)

		late := addVoucher(s, sale.CampaignID, plainVoucher("Added after the draw")).OK().String("createVoucher.voucher.id")
		_, still := read()
		assert.Equal(t, seed, still)
		s.Buyer("lee").Buy(late, "k").OK()
	})
}

func TestCampaignWhoseSeedWasShownCannotDrawAgain(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	now := s.Clock.Freeze()
	sale := s.Sale(apptest.Vars{"allocation": "DRAW", "drawAt": now, "vouchers": []any{}}, nil)
	assertRefusedAt(t, editCampaign(s, sale.CampaignID, apptest.Vars{"drawAt": now.Add(time.Hour)}), domain.InvalidState, "changes.drawAt")
}

func TestCampaignDeletionTakesItsEntriesTalliesAndUploads(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		ctx, db := t.Context(), s.App.DB
		draw := s.Sale(apptest.Vars{"allocation": "DRAW", "drawAt": s.Clock.Now().Add(time.Hour)}, nil)
		line, kept := s.Sale(apptest.Vars{"waitingList": true}, apptest.Vars{"stock": 0}), s.Sale(apptest.Vars{"waitingList": true}, apptest.Vars{"stock": 0})
		for _, sale := range []apptest.Sale{draw, line, kept} {
			changeEntry(s, "join", "kim", sale.VoucherID)
			changeEntry(s, "join", "lee", sale.VoucherID)
			changeEntry(s, "leave", "lee", sale.VoucherID)
		}
		id, err := strconv.ParseInt(draw.CampaignID, 10, 64)
		require.NoError(t, err)
		require.NoError(t, db.Tx(ctx, func(tx *ent.Tx) error {
			const moreThanAChunk = 2001
			tx.Upload.Create().SetCampaignID(id).SetState(upload.StateActive).SetTouchedAt(s.Clock.Now()).ExecX(ctx)
			_, err := tx.ExecContext(ctx, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < `+strconv.Itoa(moreThanAChunk)+`)
				INSERT INTO tallies (campaign_id, kind, step_seconds, unix_start, total) SELECT `+draw.CampaignID+`, 'SOLD_OUT', 1, i, 1 FROM n`)
			return err
		}))

		deleteFromCatalogue(s, "Campaign", draw.CampaignID).OK()
		deleteFromCatalogue(s, "Voucher", line.VoucherID).OK()
		assert.Equal(t, 2, db.Entry.Query().CountX(ctx))
		assert.Zero(t, db.Tally.Query().CountX(ctx))
		assert.Zero(t, db.Upload.Query().Where(upload.StateNEQ(upload.StateAbandoned)).CountX(ctx))
	})
}
