// Package pictures keeps the shop's logo and the pictures of campaigns and vouchers. They are in the database, so that
// backups and every server have them. A stored picture never changes, so each server keeps those in use in memory.
package pictures

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"log/slog"
	"net/http"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/ent/picture"
	"doorbuster/ent/shop"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/platform/periodic"
	"doorbuster/internal/store/database"
)

const (
	// Route is where ServeHTTP belongs. An address holds the content's hash, so nobody can guess a draft's picture.
	Route = "GET " + pathPrefix + "{hash}"

	pathPrefix = "/pictures/"
	hashBytes  = 16

	cachedFiles = 128
	cachedInfos = 4096
	readTimeout = 2500 * time.Millisecond
	// keepUnused gives whoever uploaded a picture time to save the form that it is for.
	keepUnused = 7 * 24 * time.Hour
)

// Picture describes a stored picture.
type Picture struct {
	ID int64
	// URL is a path on this server.
	URL           string
	Width, Height int
}

func describe(row *ent.Picture) *Picture {
	return &Picture{ID: row.ID, URL: pathPrefix + row.Hash, Width: row.Width, Height: row.Height}
}

// Service stores and serves pictures.
type Service struct {
	db    *database.DB
	clock domain.Clock
	log   *slog.Logger

	// decoding admits one upload at a time, since a large photo takes hundreds of megabytes.
	decoding  *semaphore.Weighted
	infos     *lru.Cache[int64, *Picture]
	infoReads *coalesce.Group[int64, *Picture]
	files     *lru.Cache[string, *ent.Picture]
	fileReads singleflight.Group
}

// New makes a Service.
func New(db *database.DB, clock domain.Clock, log *slog.Logger) *Service {
	s := &Service{db: db, clock: clock, log: log, decoding: semaphore.NewWeighted(1)}
	s.infos, _ = lru.New[int64, *Picture](cachedInfos) // Only a size below 1 fails.
	s.files, _ = lru.New[string, *ent.Picture](cachedFiles)
	s.infoReads = coalesce.ByKey(coalesce.Limits{Size: cachedInfos, Timeout: readTimeout}, s.readInfos)
	return s
}

// Upload stores a picture. The same file again gives the same picture.
func (s *Service) Upload(ctx context.Context, file io.Reader) (*Picture, error) {
	if err := s.decoding.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.decoding.Release(1)
	ready, err := prepare(file)
	if err != nil {
		return nil, err
	}
	stored, err := s.store(ctx, ready)
	if database.IsDuplicate(err) { // Another server stored it first.
		return s.store(ctx, ready)
	}
	return stored, err
}

func (s *Service) store(ctx context.Context, ready *prepared) (*Picture, error) {
	sum := sha256.Sum256(ready.data)
	hash := hex.EncodeToString(sum[:hashBytes])
	var row *ent.Picture
	err := s.db.Tx(ctx, func(tx *ent.Tx) error {
		renewed, err := tx.Picture.Update().Where(picture.Hash(hash)).SetCreatedAt(s.clock.Now()).Save(ctx)
		if err != nil {
			return err
		}
		if renewed > 0 {
			row, err = tx.Picture.Query().Where(picture.Hash(hash)).Only(ctx)
			return err
		}
		row, err = tx.Picture.Create().SetHash(hash).SetContentType(ready.contentType).SetData(ready.data).
			SetWidth(ready.size.X).SetHeight(ready.size.Y).SetCreatedAt(s.clock.Now()).Save(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return describe(row), nil
}

// Find describes a picture. It gives nil for a nil ID, and for one that names nothing.
func (s *Service) Find(id *int64) (*Picture, error) {
	if id == nil {
		return nil, nil
	}
	if known, ok := s.infos.Get(*id); ok {
		return known, nil
	}
	return s.infoReads.Do(*id)
}

func (s *Service) readInfos(ctx context.Context, ids []int64) (map[int64]*Picture, error) {
	rows, err := s.db.Picture.Query().Where(database.In(picture.FieldID, ids)).
		Select(picture.FieldHash, picture.FieldWidth, picture.FieldHeight).All(ctx)
	found := map[int64]*Picture{}
	for _, row := range rows {
		found[row.ID] = describe(row)
		s.infos.Add(row.ID, found[row.ID])
	}
	return found, database.Explain(err)
}

// ServeHTTP sends a picture, which any cache may keep for ever.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	row, err := s.file(r.PathValue("hash"))
	h := w.Header()
	h.Set("Cache-Control", "no-store")
	switch {
	case err != nil && !ent.IsNotFound(err):
		http.Error(w, "The picture cannot be read at the moment.", http.StatusServiceUnavailable)
	case row == nil:
		http.NotFound(w, r)
	default:
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
		h.Set("Content-Type", row.ContentType)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("ETag", `"`+row.Hash+`"`)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(row.Data))
	}
}

func (s *Service) file(hash string) (*ent.Picture, error) {
	if known, ok := s.files.Get(hash); ok {
		return known, nil
	}
	if sum, err := hex.DecodeString(hash); err != nil || len(sum) != hashBytes {
		return nil, nil
	}
	row, err, _ := s.fileReads.Do(hash, func() (any, error) {
		// Others wait for this read, so it must outlive the request that began it.
		ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
		defer cancel()
		row, err := s.db.Picture.Query().Where(picture.Hash(hash)).Only(ctx)
		if err == nil {
			s.files.Add(hash, row)
		}
		return row, err
	})
	return row.(*ent.Picture), err
}

// Existing tells which of the IDs name a picture.
func Existing(ctx context.Context, tx *ent.Tx, ids ...*int64) (Set, error) {
	var wanted []int64
	for _, id := range ids {
		if id != nil {
			wanted = append(wanted, *id)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	found, err := tx.Picture.Query().Where(database.In(picture.FieldID, wanted)).IDs(ctx)
	set := Set{}
	for _, id := range found {
		set[id] = true
	}
	return set, err
}

// Set holds the IDs of pictures that exist.
type Set map[int64]bool

// Check refuses an ID that is neither nil nor in the set.
func (s Set) Check(field string, id *int64) *domain.Error {
	if id == nil || s[*id] {
		return nil
	}
	return domain.NewError(domain.NotFound, "pictures.missing").At(field)
}

// Run deletes unused pictures until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	periodic.Job{Every: time.Hour, Pass: s.Prune, Log: s.log, Failure: "cannot delete unused pictures"}.Run(ctx)
	return nil
}

// Prune deletes the pictures that nothing uses and that nobody has uploaded lately.
func (s *Service) Prune(ctx context.Context) error {
	notIn := func(table, column string) func(*entsql.Selector) {
		return func(q *entsql.Selector) {
			used := entsql.Select(column).From(entsql.Table(table)).Where(entsql.NotNull(column))
			q.Where(entsql.NotIn(q.C(picture.FieldID), used))
		}
	}
	return s.db.Tx(ctx, func(tx *ent.Tx) error {
		_, err := tx.Picture.Delete().Where(
			picture.CreatedAtLT(s.clock.Now().Add(-keepUnused)),
			notIn(shop.Table, shop.FieldLogoID),
			notIn(campaign.Table, campaign.FieldPictureID),
			notIn(voucher.Table, voucher.FieldPictureID),
		).Exec(ctx)
		return err
	})
}
