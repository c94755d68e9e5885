package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"slices"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/apiclient"
	"doorbuster/internal/store/database"
	"doorbuster/internal/testing/testenv"
)

// A shop is the real binary on empty, durable stores of its own.
type shop struct {
	server  *testenv.Process
	api     *apiclient.Client
	db      *database.DB
	key     string
	closers []func()
	// running is the sale that goes on beside every step.
	running sale
	buyers  int
}

type sale struct{ campaignID, voucherID string }

func openShop(store string) (*shop, error) {
	s := &shop{}
	if err := s.start(store); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *shop) start(store string) error {
	ctx := context.Background()
	cfg, flags, err := s.startStores(store)
	if err != nil {
		return err
	}
	if s.server, err = testenv.StartProcess(testenv.ProcessOptions{Args: append([]string{"serve"}, flags...)}); err != nil {
		return err
	}
	s.closers = append(s.closers, s.server.Close)
	if s.api, err = apiclient.New(s.server.URL(), 2, 0); err != nil {
		return err
	}
	if s.db, err = database.Open(ctx, cfg); err != nil {
		return err
	}
	s.closers = append(s.closers, func() { _ = s.db.Close() })
	keys, err := auth.New(ctx, auth.Config{DB: s.db})
	if err != nil {
		return err
	}
	if _, s.key, err = keys.CreateKey(ctx, domain.System(), "bench", domain.Owner, nil); err != nil {
		return err
	}
	s.running, err = s.publish(`stock: 1000000`)
	return err
}

func (s *shop) startStores(store string) (cfg database.Config, flags []string, err error) {
	switch store {
	case "sqlite":
		cfg.DataDir, err = os.MkdirTemp("", "doorbuster-bench-")
		s.closers = append(s.closers, func() { _ = os.RemoveAll(cfg.DataDir) })
		return cfg, []string{"--data-dir", cfg.DataDir}, err
	case "postgres":
		postgres, err := testenv.StartPostgres(testenv.PostgresOptions{Durable: true})
		if err != nil {
			return cfg, nil, err
		}
		s.closers = append(s.closers, postgres.Close)
		redis, err := testenv.StartRedis(testenv.RedisOptions{})
		if err != nil {
			return cfg, nil, err
		}
		s.closers = append(s.closers, redis.Close)
		cfg.URL, err = postgres.NewDatabase()
		return cfg, []string{"--database-url", cfg.URL, "--redis-url", redis.URL()}, err
	}
	return cfg, nil, fmt.Errorf("-stores takes sqlite and postgres, not %q", store)
}

func (s *shop) close() {
	for _, release := range slices.Backward(s.closers) {
		release()
	}
}

func (s *shop) restart() error {
	s.api.CloseIdle()
	http.DefaultClient.CloseIdleConnections()
	if err := s.server.Stop(); err != nil {
		return err
	}
	return s.server.Start()
}

func (s *shop) download(path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, s.server.URL()+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // It has been read.
	answer := bytes.NewBuffer(make([]byte, 0, response.ContentLength+1+bytes.MinRead))
	if _, err = answer.ReadFrom(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return answer.Bytes(), err
}

func (s *shop) mutate(token, field string, result any) error {
	return s.api.Call(context.Background(), token, "mutation { result: "+field+" }", nil, result)
}

func (s *shop) upload(field, id string, file []byte) (got outcome, err error) {
	operations, err := json.Marshal(map[string]any{
		"query":     "mutation($id: ID!, $file: Upload!) { result: " + field + " { added duplicates userErrors { code message } } }",
		"variables": map[string]any{"id": id, "file": nil},
	})
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	err = errors.Join(err, form.WriteField("operations", string(operations)), form.WriteField("map", `{"0":["variables.file"]}`))
	part, _ := form.CreateFormFile("0", "list") // Writing to a buffer cannot fail.
	_, _ = part.Write(file)
	if err = errors.Join(err, form.Close()); err == nil {
		err = s.api.Post(context.Background(), s.key, form.FormDataContentType(), body.Bytes(), &got)
	}
	if refusal, ok := errors.AsType[apiclient.Refusal](err); ok {
		return outcome{refusal: refusal.Message}, nil
	}
	return got, err
}

// publish opens a campaign with one free voucher that has these further fields.
func (s *shop) publish(fields string) (sale, error) {
	var made struct {
		Campaign struct {
			ID       string
			Vouchers []struct{ ID string }
		}
	}
	err := s.mutate(s.key, fmt.Sprintf(`createCampaign(input: {name: "Benchmark", timeZone: "Asia/Shanghai", startsAt: %q, endsAt: %q,
		vouchers: [{title: "Coffee", price: {amount: "0", currency: "USD"}, %s}]}) { campaign { id vouchers { id } } }`,
		time.Now().Add(-time.Hour).Format(time.RFC3339), time.Now().Add(24*time.Hour).Format(time.RFC3339), fields), &made)
	if err != nil || len(made.Campaign.Vouchers) == 0 {
		return sale{}, errors.Join(errors.New("cannot create a campaign"), err)
	}
	return sale{made.Campaign.ID, made.Campaign.Vouchers[0].ID},
		s.mutate(s.key, fmt.Sprintf(`publishCampaign(id: %q) { campaign { id } }`, made.Campaign.ID), nil)
}

// buy times one purchase by a new buyer.
func (s *shop) buy() (time.Duration, error) {
	s.buyers++
	var buyer struct{ Token string }
	if err := s.mutate(s.key, fmt.Sprintf(`issueBuyerToken(buyerId: "walk-up %d") { token }`, s.buyers), &buyer); err != nil {
		return 0, err
	}
	start := time.Now()
	err := s.mutate(buyer.Token, fmt.Sprintf(`purchaseVoucher(voucherId: %q, idempotencyKey: "a") { userErrors { code message } }`, s.running.voucherID), nil)
	return time.Since(start), err
}

// keepBuying makes one purchase after another until stop is called, which gives their times, shortest first.
func (s *shop) keepBuying() (stop func() ([]time.Duration, error)) {
	const pause = 20 * time.Millisecond
	var times []time.Duration
	stopped, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		for {
			took, err := s.buy()
			if times = append(times, took); err != nil {
				ended <- err
				return
			}
			select {
			case <-stopped:
				ended <- nil
				return
			case <-time.After(pause):
			}
		}
	}()
	return func() ([]time.Duration, error) {
		close(stopped)
		err := <-ended
		slices.Sort(times)
		return times, err
	}
}
