package auth

import (
	"context"
	"crypto/rand"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/apikey"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	// keyMark tells a key from a JWT, for this server and for tools that look for leaked secrets.
	keyMark = "dbk_"
	// keyPrefixChars is how much of a key is kept to tell it from others. The 26 characters after it hold 130 bits.
	keyPrefixChars = len(keyMark) + 6
)

var errUnknownKey = unauthenticated("auth.unknownKey")

// CreateKey makes an API key. Its secret is not stored.
func (s *Service) CreateKey(ctx context.Context, who domain.Caller, name string, role domain.Role, merchantID *int64) (key *ent.APIKey, secret string, err error) {
	name = strings.TrimSpace(name)
	var problems domain.Problems
	problems.Add(domain.CheckText("name", name, 1, domain.MaxNameChars))
	problems.Add(checkRole(role, merchantID))
	if err := problems.Err(); err != nil {
		return nil, "", err
	}
	prefix := (keyMark + rand.Text())[:keyPrefixChars]
	secret = prefix + rand.Text()
	err = s.DB.Tx(ctx, func(tx *ent.Tx) error {
		merchant, err := s.merchantName(ctx, tx, merchantID)
		if err != nil {
			return err
		}
		now := s.Clock.Now()
		key, err = tx.APIKey.Create().SetName(name).SetPrefix(prefix).SetHash(digest(secret)).
			SetRole(role).SetNillableMerchantID(merchantID).SetCreatedAt(now).Save(ctx)
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, who, now, audit.Entry{Subject: "key", Verb: "created", ID: key.ID, Name: name,
			Changes: audit.Changes{}.With("role", nil, role).With("merchant", nil, merchant)})
	})
	if err != nil {
		return nil, "", err
	}
	return key, secret, nil
}

// RevokeKey stops a key for good. Revoking it again changes nothing.
func (s *Service) RevokeKey(ctx context.Context, who domain.Caller, id int64) (key *ent.APIKey, err error) {
	defer s.keys.forget()
	err = s.DB.Tx(ctx, func(tx *ent.Tx) error {
		now := s.Clock.Now()
		revoked, err := tx.APIKey.Update().Where(apikey.ID(id), apikey.RevokedAtIsNil()).SetRevokedAt(now).Save(ctx)
		if err != nil {
			return err
		}
		if key, err = tx.APIKey.Get(ctx, id); ent.IsNotFound(err) {
			return domain.Missing("id", "auth.noKey")
		} else if err != nil || revoked == 0 {
			return err
		}
		return audit.Record(ctx, tx, who, now, audit.Entry{Subject: "key", Verb: "revoked", ID: id, Name: key.Name,
			Changes: audit.Changes{}.With("revokedAt", nil, now)})
	})
	if err != nil {
		return nil, err
	}
	return key, nil
}

// Keys lists all keys, newest first.
func (s *Service) Keys(ctx context.Context) ([]*ent.APIKey, error) {
	keys, err := s.DB.APIKey.Query().Order(ent.Desc(apikey.FieldID)).All(ctx)
	return keys, database.Explain(err)
}

func (s *Service) identifyKey(hash string) (Identity, error) {
	key, err := s.keys.get(hash)
	if err != nil {
		return Identity{}, err
	} else if key == nil {
		return Identity{}, errUnknownKey
	}
	return Identity{Caller: staffCaller(domain.KeyCaller, key.ID, key.Name, key.Role, key.MerchantID), hash: hash}, nil
}

func (s *Service) readKeys(ctx context.Context, hashes []string) (map[string]*ent.APIKey, error) {
	keys, err := s.DB.APIKey.Query().Where(database.In(apikey.FieldHash, hashes), apikey.RevokedAtIsNil()).All(ctx)
	found := make(map[string]*ent.APIKey, len(keys))
	for _, key := range keys {
		found[key.Hash] = key
	}
	return found, err
}
