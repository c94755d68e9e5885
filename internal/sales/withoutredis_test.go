package sales_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/store/idgen"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/testenv"
)

func startRedis(t *testing.T) *testenv.RedisServer {
	testenv.RequireServers(t)
	server, err := testenv.StartRedis(testenv.RedisOptions{})
	require.NoError(t, err)
	t.Cleanup(server.Close)
	return server
}

func shopOn(t *testing.T, redis *testenv.RedisServer) *apptest.Shop {
	return apptest.Start(t, app.Config{Database: database.Config{URL: testenv.Postgres(t)}, RedisURL: redis.URL()})
}

func awaitRedis(t *testing.T, s *apptest.Shop, available bool) {
	apptest.Eventually(t, "the server knows the state of Redis", func() bool {
		return s.As(domain.Viewer).Must(`{ redisAvailable }`, nil).Bool("redisAvailable") == available
	})
}

func countedLocally(t *testing.T, orderID string) bool {
	id, err := idgen.DecodeRedis(number(orderID))
	require.NoError(t, err)
	return id.Counter >= 1<<31
}

func TestTheShopCarriesOnWithoutRedis(t *testing.T) {
	type action = func(*testenv.RedisServer) error
	replicaOf := func(host, port string) action {
		return func(r *testenv.RedisServer) error { _, err := r.Do("REPLICAOF", host, port); return err }
	}
	for name, outage := range map[string]struct{ begin, end action }{
		"killed":    {(*testenv.RedisServer).Kill, (*testenv.RedisServer).Start},
		"hung":      {(*testenv.RedisServer).Freeze, (*testenv.RedisServer).Thaw},
		"read-only": {func(r *testenv.RedisServer) error { return replicaOf("127.0.0.1", r.Addr()[len("127.0.0.1:"):])(r) }, replicaOf("NO", "ONE")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := startRedis(t)
			s := shopOn(t, redis)
			sale, till := s.Sale(nil, vars{"stock": 1}), s.As(domain.Cashier)

			require.NoError(t, outage.begin(redis))
			awaitRedis(t, s, false)
			assert.Contains(t, s.Log(), "Redis is away")
			assert.Contains(t, s.As(domain.Owner).Get("/metrics").Body, "doorbuster_redis_available 0")
			bought := s.Buyer("kim").Purchase(sale.VoucherID, "a")
			bought.OK()
			assert.True(t, countedLocally(t, bought.OrderID))
			assert.Equal(t, bought.OrderID, s.Buyer("kim").Purchase(sale.VoucherID, "a").OrderID)
			assert.Equal(t, domain.LimitReached, s.Buyer("kim").Purchase(sale.VoucherID, "b").Code())
			assert.Equal(t, domain.SoldOut, s.Buyer("lee").Purchase(sale.VoucherID, "a").Code())
			redeem(till, bought.VoucherCode, nil).OK()
			wrong := atOnce(25, func(int) domain.Code { return redeem(till, "wrong", nil).Code() })
			assert.Equal(t, map[domain.Code]int{domain.NotFound: 20, domain.RateLimited: 5}, wrong)

			require.NoError(t, outage.end(redis))
			awaitRedis(t, s, true)
			assert.False(t, countedLocally(t, s.Buyer("kim").Buy(s.Sale(nil, nil).VoucherID, "a").OrderID))
			requireSound(t, s.App.DB)
		})
	}
}

func TestAServerStartsWithoutRedisOnlyOnAURLThatHasWorked(t *testing.T) {
	t.Parallel()
	redis := startRedis(t)
	first := shopOn(t, redis)
	sale := first.Sale(nil, nil)
	require.NoError(t, redis.Kill())

	untried, refusal := first.App.Config, make(chan error, 1)
	untried.RedisURL = "redis://:mistyped@" + redis.Addr()
	go func() { // Each start waits some seconds for Redis.
		_, err := app.New(t.Context(), untried)
		refusal <- err
	}()
	second := first.Second()
	assert.ErrorContains(t, <-refusal, "has worked for this shop before")
	assert.False(t, second.App.Redis.Available())
	assert.True(t, countedLocally(t, second.Buyer("kim").Buy(sale.VoucherID, "k").OrderID))

	require.NoError(t, redis.Start())
	awaitRedis(t, second, true)
	assert.False(t, countedLocally(t, second.Buyer("lee").Buy(sale.VoucherID, "k").OrderID))
}

func TestThePromisesHoldWhenOnlyOneServerHasRedis(t *testing.T) {
	with, lost := shopOn(t, startRedis(t)), startRedis(t)
	without := with.Second(func(cfg *app.Config) { cfg.RedisURL = lost.URL() })
	const buyers, stock = 40, 30
	sale := with.Sale(nil, vars{"stock": stock})
	require.NoError(t, lost.Kill())

	// Each buyer sends the same two keys to both servers at once.
	var orders [buyers][4]string
	clients := make([]*apptest.Client, buyers)
	for i := range clients {
		clients[i] = with.Buyer(buyerName(i))
	}
	atOnce(4*buyers, func(n int) domain.Code {
		answer := clients[n/4].On([]*apptest.Shop{with, without}[n%2]).Buy(sale.VoucherID, []string{"a", "b"}[n%4/2])
		orders[n/4][n%4] = answer.OrderID
		return answer.Code()
	})
	winners := 0
	for _, got := range orders {
		assert.Equal(t, got[0], got[1], "both servers give a key the same outcome")
		assert.Equal(t, got[2], got[3])
		assert.False(t, got[0] != "" && got[2] != "", "a buyer passed the limit")
		if got[0]+got[2] != "" {
			winners++
		}
	}
	assert.Equal(t, stock, winners)
	assert.Equal(t, stock, stored(t, with, sale).Orders())
	requireSound(t, with.App.DB)
}
