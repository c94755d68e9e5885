package designs

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"doorbuster/ent"
	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/coalesce"
)

const stream = "rival:orders"

// admit answers with the order's number, or -1 when sold out, or -2 for a buyer who has one.
var admit = redis.NewScript(`
if tonumber(redis.call('GET', KEYS[1])) <= 0 then return -1 end
if redis.call('SADD', KEYS[2], ARGV[2]) == 0 then return -2 end
redis.call('DECR', KEYS[1])
local number = redis.call('INCR', KEYS[3])
redis.call('XADD', KEYS[4], '*', 'o', number .. ' ' .. ARGV[1] .. ' ' .. ARGV[2] .. ' ' .. ARGV[3])
return number`)

// rival acknowledges from Redis, and writes to the database afterwards. It loses orders if Redis does.
type rival struct {
	*app.App
	scripts *coalesce.Group[request, int64]
	// offers holds an *offer for each voucher ID, read once.
	offers sync.Map
}

type offer struct {
	*ent.Voucher
	id   string
	keys []string
}

type request struct {
	*offer
	buyer, key string
}

func newRival(ctx context.Context, server *app.App) (*rival, error) {
	r := &rival{App: server}
	r.scripts = coalesce.New(coalesce.Limits{Size: 1000, Timeout: 5 * time.Second}, r.send)
	return r, admit.Load(ctx, r.Redis).Err()
}

func (r *rival) purchase(ctx context.Context, who domain.Caller, voucherID int64, key string) (*ent.Order, error) {
	o, err := r.offer(ctx, voucherID)
	if err != nil {
		return nil, err
	} else if o.SaleAt(r.Clock.Now()) != domain.CampaignLive {
		return nil, errClosed
	}
	switch number, err := r.scripts.Do(request{o, who.BuyerID, key}); {
	case err != nil:
		return nil, domain.Outage(err)
	case number == -1:
		return nil, errSoldOut
	case number == -2:
		return nil, errLimit
	default:
		return &ent.Order{ID: number, Status: domain.Pending}, nil
	}
}

func (r *rival) offer(ctx context.Context, voucherID int64) (*offer, error) {
	if known, ok := r.offers.Load(voucherID); ok {
		return known.(*offer), nil
	}
	v, err := r.DB.Sale.Voucher.Get(ctx, voucherID)
	if err != nil {
		return nil, err
	}
	id := strconv.FormatInt(voucherID, 10)
	o := &offer{v, id, []string{"rival:stock:" + id, "rival:buyers:" + id, "rival:number", stream}}
	if err := r.Redis.SetNX(ctx, o.keys[0], v.Remaining, 0).Err(); err != nil {
		return nil, err
	}
	r.offers.Store(voucherID, o)
	return o, nil
}

// send runs the script for all who wait, in one round trip.
func (r *rival) send(ctx context.Context, requests []request) ([]int64, error) {
	pipeline := r.Redis.Pipeline()
	replies := make([]*redis.Cmd, len(requests))
	for i, q := range requests {
		replies[i] = admit.EvalSha(ctx, pipeline, q.keys, q.id, q.buyer, q.key)
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return nil, err
	}
	numbers := make([]int64, len(replies))
	for i, reply := range replies {
		numbers[i] = reply.Val().(int64)
	}
	return numbers, nil
}
