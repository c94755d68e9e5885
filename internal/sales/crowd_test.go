package sales_test

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/buyerlock"
	"doorbuster/internal/store/database"
	"doorbuster/internal/store/idgen"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/dbtest"
	"doorbuster/internal/testing/testenv"
)

// pair is two servers on the same stores.
type pair struct {
	servers [2]*apptest.Shop
	db      *database.DB
	redis   redis.UniversalClient
}

// eachPair runs a test on two real processes. The embedded stores allow one process, so there both servers are in this one.
func eachPair(t *testing.T, test func(t *testing.T, p pair)) {
	dbtest.EachConfigAlone(t, func(t *testing.T, cfg database.Config) {
		var p pair
		if cfg.URL == "" {
			s := apptest.Start(t, app.Config{Database: cfg})
			p = pair{[2]*apptest.Shop{s, s.Second()}, s.App.DB, s.App.Redis}
		} else {
			stores := app.Config{Database: cfg, RedisURL: testenv.Redis(t)}
			inside, err := app.New(t.Context(), stores)
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, inside.Close()) })
			_, key, err := inside.Auth.CreateKey(t.Context(), domain.System(), "test", domain.Owner, nil)
			require.NoError(t, err)
			p = pair{db: inside.DB, redis: inside.Redis}
			for i := range p.servers {
				process := testenv.Serve(t, "--database-url", cfg.URL, "--redis-url", stores.RedisURL, "--db-max-conns", "6", "--buyer-rate", "0")
				p.servers[i] = apptest.Remote(t, process.URL(), key)
			}
		}
		test(t, p)
		requireSound(t, p.db)
	})
}

func signIn(s *apptest.Shop, n int) []*apptest.Client {
	buyers := make([]*apptest.Client, n)
	for i := range buyers {
		buyers[i] = s.Buyer(buyerName(i))
	}
	return buyers
}

// repeatUntilStopped calls do over and over in the background.
func repeatUntilStopped(t *testing.T, pause time.Duration, do func(ctx context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var loop sync.WaitGroup
	loop.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(pause) {
			do(ctx)
		}
	})
	return func() { cancel(); loop.Wait() }
}

func TestTwoServersNeverOversell(t *testing.T) {
	eachPair(t, func(t *testing.T, p pair) {
		sale, buyers := p.servers[0].Sale(nil, vars{"stock": 10}), signIn(p.servers[0], 500)
		outcomes := atOnce(500, func(i int) domain.Code { return buyers[i].On(p.servers[i%2]).Buy(sale.VoucherID, "a").Code() })
		assert.Equal(t, map[domain.Code]int{won: 10, domain.SoldOut: 490}, outcomes)
		assert.Equal(t, 10, p.db.Order.Query().CountX(t.Context()))
		assert.Zero(t, p.servers[1].Remaining(sale.VoucherID))
	})
}

func TestTheLimitHoldsWithTheLockGone(t *testing.T) {
	eachPair(t, func(t *testing.T, p pair) {
		orders := 0
		for _, limit := range []int{1, 3} {
			sale, kim := p.servers[0].Sale(nil, vars{"stock": 100, "perBuyerLimit": limit}), p.servers[0].Buyer("kim")
			stop := repeatUntilStopped(t, 0, func(ctx context.Context) { p.redis.Del(ctx, buyerlock.Key(number(sale.VoucherID), "kim")) })
			outcomes := atOnce(40, func(i int) domain.Code { return kim.On(p.servers[i%2]).Buy(sale.VoucherID, strconv.Itoa(i)).Code() })
			stop()
			orders += limit
			assert.Equal(t, map[domain.Code]int{won: limit, domain.LimitReached: 40 - limit}, outcomes)
			assert.Equal(t, orders, p.db.Order.Query().CountX(t.Context()))
		}
	})
}

func TestNobodyIsRefusedWhileStockIsLeft(t *testing.T) {
	eachAlone(t, func(t *testing.T, s *apptest.Shop) {
		sale, buyers := s.Sale(nil, vars{"stock": 500}), signIn(s, 500)
		outcomes := atOnce(500, func(i int) domain.Code { return buyers[i].Buy(sale.VoucherID, "a").Code() })
		assert.Equal(t, map[domain.Code]int{won: 500}, outcomes)
		assert.Zero(t, s.Remaining(sale.VoucherID))
	})
}

func TestTwoServersSellSeveralVouchersAtOnce(t *testing.T) {
	eachAlone(t, func(t *testing.T, s *apptest.Shop) {
		servers, buyers := []*apptest.Shop{s, s.Second()}, signIn(s, 30)
		var offers []apptest.Sale
		for range 7 {
			offers = append(offers, s.Sale(nil, vars{"stock": 20}))
		}
		outcomes := atOnce(7*30, func(i int) domain.Code { return buyers[i/7].On(servers[i%2]).Buy(offers[i%7].VoucherID, "a").Code() })
		assert.Equal(t, map[domain.Code]int{won: 7 * 20, domain.SoldOut: 7 * 10}, outcomes)
	})
}

func TestEmptyingRedisLosesNothing(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale, buyers := s.Sale(nil, vars{"stock": 200}), signIn(s, 200)
		ids := make([]string, len(buyers))
		var sold atomic.Int64
		atOnce(10, func(worker int) domain.Code {
			for i := worker; i < len(buyers); i += 10 {
				if ids[i] = buyers[i].Buy(sale.VoucherID, "a").OrderID; sold.Add(1)%25 == 0 {
					assert.NoError(t, s.App.Redis.FlushAll(t.Context()).Err())
				}
				assert.Equal(t, ids[i], buyers[i].Buy(sale.VoucherID, "a").OrderID)
			}
			return won
		})
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(ids))), 200)
		assert.Equal(t, 200, s.App.DB.Order.Query().CountX(t.Context()))
	})
}

func TestTwoServersSellWithSnowflakeIDs(t *testing.T) {
	worker := func(id int) apptest.Option {
		return func(cfg *app.Config) { cfg.Snowflake, cfg.WorkerID = true, &id }
	}
	eachAlone(t, func(t *testing.T, s *apptest.Shop) {
		servers := []*apptest.Shop{s, s.Second(worker(1))}
		sale, buyers := s.Sale(nil, vars{"stock": 100}), signIn(s, 100)
		outcomes := atOnce(100, func(i int) domain.Code {
			bought := buyers[i].On(servers[i%2]).Buy(sale.VoucherID, "a")
			id, err := idgen.DecodeSnowflake(number(bought.OrderID))
			assert.NoError(t, err)
			assert.EqualValues(t, i%2, id.Worker)
			return bought.Code()
		})
		assert.Equal(t, map[domain.Code]int{won: 100}, outcomes)
	}, worker(0))
}

// It runs alone: its thousands of goroutines would starve every other test in the process.
func TestACrowdLeavesConnectionsForStaff(t *testing.T) {
	sell := func(t *testing.T, stores app.Config) {
		stores.Database.MaxConns = database.DefaultMaxConns
		s := apptest.Start(t, stores)
		sale, buyers, staff := s.Sale(nil, vars{"stock": 2000}), signIn(s, 2000), s.As(domain.Viewer)
		stop := repeatUntilStopped(t, 20*time.Millisecond, func(context.Context) {
			assert.Empty(t, settled(staff, `{ orders { nodes { id } } }`, nil).Errors)
		})
		outcomes := atOnce(2000, func(i int) domain.Code { return buyers[i].Buy(sale.VoucherID, "a").Code() })
		stop()
		assert.Equal(t, map[domain.Code]int{won: 2000}, outcomes)
		assert.NotContains(t, s.Log(), "too many clients")
	}
	t.Run("sqlite", func(t *testing.T) { sell(t, app.Config{Database: database.Config{DataDir: t.TempDir()}}) })
	t.Run("postgres", func(t *testing.T) {
		testenv.RequireServers(t)
		server, err := testenv.StartPostgres(testenv.PostgresOptions{MaxConnections: 100})
		require.NoError(t, err)
		t.Cleanup(server.Close)
		sell(t, app.Config{Database: database.Config{URL: server.URL()}, RedisURL: testenv.Redis(t)})
	})
}
