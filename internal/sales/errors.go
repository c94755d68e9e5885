package sales

import (
	"errors"

	"doorbuster/internal/domain"
)

// errMayWin is no answer: it sends a purchase on to the next step.
var errMayWin = errors.New("nothing stands in the way of the purchase")

// A crowd gets these by the thousand, so each is made once.
var (
	errNoVoucher  = domain.Missing("voucherId", "voucher", "优惠券")
	errNoOrder    = domain.Missing("orderId", "order", "订单")
	errNotStarted = domain.Errorf(domain.NotStarted, "The sale has not started. Come back when it opens.", "活动尚未开始，请在开售后再来。")
	errEnded      = domain.Errorf(domain.Ended, "The sale has ended.", "活动已结束。")
	errPaused     = domain.Errorf(domain.Paused, "The sale is paused. Try again later.", "活动已暂停，请稍后再试。")
	errNotInvited = domain.Errorf(domain.NotInvited, "This sale is for invited buyers only.", "本活动仅限受邀买家参加。")
	errDrawOnly   = domain.Errorf(domain.DrawOnly, "This voucher goes by a draw. Enter the draw instead.", "该券通过抽签发放，请参加抽签。")
	errSoldOut    = domain.Errorf(domain.SoldOut, "This voucher is sold out.", "该券已售罄。")
	errInProgress = domain.Errorf(domain.InProgress,
		"Another of your requests for this voucher is under way. Try again in a moment.", "您对该券的另一个请求正在处理，请稍后重试。")
	errBusy = domain.Errorf(domain.Busy,
		"Too many requests are waiting, and nothing was done. Try again in a moment.", "排队人数过多，本次请求未处理，请稍后重试。")
	errFlood = domain.Errorf(domain.RateLimited,
		"You are sending too many requests. Wait two seconds, then try again.", "请求过于频繁，请等待两秒后重试。")
)

func limitReached(limit int, newestOrder int64) error {
	err := domain.Errorf(domain.LimitReached,
		"You already have the most that one buyer may: %d.", "您已达到每人限购数量：%d。", limit)
	err.OrderID = newestOrder
	return err
}

func wrongState(en, zh string) *domain.Error {
	return &domain.Error{Code: domain.InvalidState, Text: domain.Text{EN: en, ZH: zh}}
}
