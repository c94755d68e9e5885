// Package shop keeps the storefront's settings, and says what its public pages show of them.
package shop

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/pictures"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

// MaxListedSales is how many sales the home page shows.
const MaxListedSales = 100

// Config is what a Service needs.
type Config struct {
	DB       *database.DB
	Clock    domain.Clock
	Pictures *pictures.Service
	// SendsMail says whether this server has somewhere to send mail.
	SendsMail bool
}

// Service reads and changes the settings.
type Service struct {
	Config
	reads     *coalesce.Group[struct{}, *ent.Shop]
	pages     *lru.Cache[int64, *cachedPage]
	pageReads *coalesce.Group[int64, *Page]
}

// New makes a Service.
func New(cfg Config) *Service {
	s := &Service{Config: cfg}
	s.reads = coalesce.ByKey(coalesce.Limits{Size: 2000, Timeout: 2500 * time.Millisecond},
		func(ctx context.Context, _ []struct{}) (map[struct{}]*ent.Shop, error) {
			settings, err := Read(ctx, cfg.DB.Client)
			return map[struct{}]*ent.Shop{{}: settings}, err
		})
	s.pages, _ = lru.New[int64, *cachedPage](cachedPages) // Only a size below 1 fails.
	s.pageReads = coalesce.ByKey(coalesce.Limits{Size: 2000, Timeout: pageTimeout}, s.readPages)
	return s
}

// Read gives the settings, which have no row until they are first changed.
func Read(ctx context.Context, client *ent.Client) (*ent.Shop, error) {
	settings, err := client.Shop.Query().First(ctx)
	if ent.IsNotFound(err) {
		return &ent.Shop{Language: messages.English, Version: 1}, nil
	}
	return settings, database.Explain(err)
}

// Settings is Read for a crowd: those who ask at the same time share one read. They must not change the result.
func (s *Service) Settings() (*ent.Shop, error) { return s.reads.Do(struct{}{}) }

// ListedSales gives the home page's sales, earliest start first: those that are on or coming, and open to all.
func (s *Service) ListedSales(ctx context.Context) ([]*ent.Campaign, error) {
	if settings, err := s.Settings(); err != nil || !settings.HomePage {
		return nil, err
	}
	sales, err := s.DB.Campaign.Query().Where(
		campaign.PhaseNotIn(domain.PhaseDraft, domain.PhaseEnded), campaign.EndsAtGT(s.Clock.Now()),
		campaign.InvitedOnly(false),
	).Order(campaign.ByStartsAt(), campaign.ByID()).Limit(MaxListedSales).All(ctx)
	return sales, database.Explain(err)
}
