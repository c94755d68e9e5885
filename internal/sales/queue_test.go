package sales_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent/entry"
	"doorbuster/ent/order"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

const entryFields = "{ id status position order { id source status } }"

func join(c *apptest.Client, sale apptest.Sale) *apptest.Answer {
	return settled(c, `mutation($id: ID!) { r: joinQueue(voucherId: $id) { entry `+entryFields+problem+` } }`, vars{"id": sale.VoucherID})
}

func leave(c *apptest.Client, sale apptest.Sale) *apptest.Answer {
	return settled(c, `mutation($id: ID!) { r: leaveQueue(voucherId: $id) { entry `+entryFields+problem+` } }`, vars{"id": sale.VoucherID})
}

func myEntry(c *apptest.Client, sale apptest.Sale) *apptest.Answer {
	return settled(c, `query($id: ID!) { voucher(id: $id) { e: myEntry `+entryFields+` } }`, vars{"id": sale.VoucherID}).OK()
}

func drawSeed(s *apptest.Shop, sale apptest.Sale) (commitment, seed string) {
	answer := s.Anonymous().Must(`query($id: ID!) { campaign(id: $id) { drawCommitment drawSeed } }`, vars{"id": sale.CampaignID})
	return answer.String("campaign.drawCommitment"), answer.String("campaign.drawSeed")
}

func TestAWaitingListServesItsHeadFirst(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale, b := s.Sale(vars{"waitingList": true}, priced(vars{"stock": 1})), signIn(s, 6)
		assert.Equal(t, domain.InvalidState, join(b[1], sale).Code(), "it is on sale")
		first := b[0].Buy(sale.VoucherID, "a")
		assert.Equal(t, domain.LimitReached, join(b[0], sale).Code())
		for i := 1; i <= 4; i++ {
			assert.Equal(t, i, join(b[i], sale).Int("r.entry.position"))
		}
		assert.Equal(t, myEntry(b[3], sale).JSON("voucher.e"), join(b[3], sale).JSON("r.entry"), "a repeat")
		assert.Equal(t, "LEFT", leave(b[2], sale).String("r.entry.status"))
		assert.Equal(t, 2, myEntry(b[3], sale).Int("voucher.e.position"))
		assert.Equal(t, 4, join(b[2], sale).Int("r.entry.position"), "whoever comes back goes last")

		servedNext := func(i int) {
			t.Helper()
			assert.Equal(t, domain.SoldOut, b[5].Buy(sale.VoucherID, "a").Code(), "a walk-up buyer")
			apptest.Eventually(t, "the head is served", func() bool { return myEntry(b[i], sale).String("voucher.e.status") == "SERVED" })
			assert.Equal(t, "WAITING_LIST", myEntry(b[i], sale).String("voucher.e.order.source"))
		}
		cancel(b[0], first.OrderID).OK()
		servedNext(1)
		assert.Equal(t, myEntry(b[1], sale).JSON("voucher.e"), join(b[1], sale).JSON("r.entry"), "a repeat after being served")
		s.Clock.Advance(hold)
		servedNext(3)

		change(s, "pauseCampaign", sale)
		adjust(s, sale.VoucherID, 1, "more").OK()
		sweep(t, s)
		assert.Equal(t, 1, myEntry(b[4], sale).Int("voucher.e.position"), "paused")
		change(s, "resumeCampaign", sale)
		servedNext(4)

		change(s, "endCampaign", sale)
		s.Clock.Advance(hold)
		sweep(t, s)
		assert.Equal(t, "CLOSED", myEntry(b[2], sale).String("voucher.e.status"))
		assert.Equal(t, 2, s.Remaining(sale.VoucherID))
	})
}

func TestWhoeverMayNoLongerBuyIsPassedOver(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(vars{"waitingList": true, "invitedOnly": true}, vars{"stock": 0})
		invite(s, "addInvitedBuyers", sale, "kim", "lee")
		assert.Equal(t, domain.NotInvited, join(s.Buyer("stranger"), sale).Code())
		join(s.Buyer("kim"), sale).OK()
		join(s.Buyer("lee"), sale).OK()
		invite(s, "removeInvitedBuyers", sale, "kim")
		adjust(s, sale.VoucherID, 1, "more").OK()
		sweep(t, s)
		assert.Equal(t, "CLOSED", myEntry(s.Buyer("kim"), sale).String("voucher.e.status"))
		assert.Equal(t, "SERVED", myEntry(s.Buyer("lee"), sale).String("voucher.e.status"))
	})
}

func TestADrawMatchesAnIndependentRanking(t *testing.T) {
	// Both the ranking and the serving take more than one chunk.
	const entrants, units = 2100, 1010
	eachAlone(t, func(t *testing.T, s *apptest.Shop) {
		other := s.Second()
		sale := s.Sale(vars{"allocation": "DRAW", "drawAt": s.Clock.Now().Add(time.Hour)}, vars{"stock": units})
		names := make([]string, entrants)
		atOnce(entrants, func(i int) domain.Code {
			names[i] = buyerName(i)
			who, server := domain.Caller{Kind: domain.BuyerCaller, BuyerID: names[i]}, []*apptest.Shop{s, other}[i%2]
			assert.Eventually(t, func() bool {
				_, err := server.App.Sales.JoinQueue(who, number(sale.VoucherID))
				return err == nil
			}, apptest.Patience, 100*time.Millisecond)
			return won
		})
		assert.Equal(t, domain.DrawOnly, s.Buyer("walk-up").Buy(sale.VoucherID, "a").Code())
		assert.Nil(t, join(s.Buyer("leaver"), sale).OK().Get("r.entry.position"))
		leave(s.Buyer("leaver"), sale).OK()

		change(s, "pauseCampaign", sale)
		s.Clock.Advance(time.Hour)
		sweep(t, s)
		commitment, shown := drawSeed(s, sale)
		require.Empty(t, shown, "a paused draw waits")
		change(s, "resumeCampaign", sale)
		assert.Equal(t, domain.InvalidState, join(s.Buyer("late"), sale).Code())
		atOnce(2, func(i int) domain.Code { sweep(t, []*apptest.Shop{s, other}[i]); return won })

		_, shown = drawSeed(s, sale)
		seed, err := hex.DecodeString(shown)
		require.NoError(t, err)
		require.Len(t, seed, 32)
		digest := sha256.Sum256(seed)
		assert.Equal(t, commitment, hex.EncodeToString(digest[:]))

		tickets := map[string][]byte{}
		for _, name := range names {
			mac := hmac.New(sha256.New, seed)
			mac.Write([]byte(sale.VoucherID + ":" + name))
			tickets[name] = mac.Sum(nil)
		}
		slices.SortFunc(names, func(a, b string) int { return bytes.Compare(tickets[a], tickets[b]) })
		ranked := s.App.DB.Entry.Query().Where(entry.PlaceNotNil()).Order(entry.ByPlace()).Select(entry.FieldBuyerID).StringsX(t.Context())
		require.Equal(t, names, ranked)
		winners := s.App.DB.Order.Query().Where(order.SourceEQ(domain.FromDraw)).Select(order.FieldBuyerID).StringsX(t.Context())
		require.Equal(t, slices.Sorted(slices.Values(names[:units])), slices.Sorted(slices.Values(winners)))

		assert.Equal(t, entrants-units, myEntry(s.Buyer(names[entrants-1]), sale).Int("voucher.e.position"))
		winner := s.Buyer(names[0])
		cancel(winner, myEntry(winner, sale).String("voucher.e.order.id")).OK()
		sweep(t, s)
		assert.Equal(t, "SERVED", myEntry(s.Buyer(names[units]), sale).String("voucher.e.status"))
	})
}

func TestUnitsLeftFromADrawGoOnSale(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(vars{"allocation": "DRAW", "drawAt": s.Clock.Now().Add(time.Hour)}, vars{"stock": 2})
		join(s.Buyer("kim"), sale).OK()
		s.Clock.Advance(time.Hour)
		apptest.Eventually(t, "the draw is made", func() bool { return stored(t, s, sale).Drawn })
		assert.Equal(t, "DRAW", myEntry(s.Buyer("kim"), sale).String("voucher.e.order.source"))
		assert.Equal(t, "SERVED", join(s.Buyer("kim"), sale).String("r.entry.status"), "a winner's repeat")
		assert.Equal(t, won, s.Buyer("lee").Buy(sale.VoucherID, "a").Code())
		assert.Equal(t, domain.SoldOut, s.Buyer("max").Buy(sale.VoucherID, "a").Code())
	})
}
