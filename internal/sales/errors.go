package sales

import "doorbuster/internal/domain"

// A crowd gets these by the thousand, so each is made once.
var (
	errNoVoucher       = domain.Missing("voucherId", "common.noVoucher")
	errNoOrder         = domain.Missing("orderId", "common.noOrder")
	errNotStarted      = domain.NewError(domain.NotStarted, "sales.notStarted")
	errEnded           = domain.NewError(domain.Ended, "sales.ended")
	errValidityOver    = domain.NewError(domain.Ended, "sales.validityOver")
	errPaused          = domain.NewError(domain.Paused, "sales.paused")
	errNotInvited      = domain.NewError(domain.NotInvited, "sales.notInvited")
	errDrawOnly        = domain.NewError(domain.DrawOnly, "sales.drawOnly")
	errSoldOut         = domain.NewError(domain.SoldOut, "sales.soldOut")
	errInProgress      = domain.NewError(domain.InProgress, "sales.inProgress")
	errBusy            = domain.NewError(domain.Busy, "sales.busy")
	errTooManyRequests = domain.NewError(domain.RateLimited, "sales.tooManyRequests")
)

func wrongState(messageID string) *domain.Error {
	return domain.NewError(domain.InvalidState, messageID)
}
