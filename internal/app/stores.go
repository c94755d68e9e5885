package app

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"

	"doorbuster/ent"
	"doorbuster/ent/secret"
	"doorbuster/internal/store/database"
	"doorbuster/internal/store/redisconn"
)

func (a *App) openStores(ctx context.Context) (err error) {
	var redisErr error
	if a.Redis == nil {
		if a.Config.Database.URL == "" {
			release, err := database.ClaimFolder(a.Config.Database.DataDir)
			if err != nil {
				return err
			}
			a.closers = append(a.closers, release)
		}
		if a.Redis, redisErr = redisconn.Open(ctx, a.Config.RedisURL); redisErr == nil {
			a.closers = append(a.closers, a.Redis.Close)
		} else if !errors.Is(redisErr, redisconn.ErrNoAnswer) {
			return redisErr
		}
	}
	if a.DB, err = database.Open(ctx, a.Config.Database); err != nil {
		return errors.Join(redisErr, err)
	}
	a.closers = append(a.closers, a.DB.Close)
	if redisErr != nil {
		return a.startWithoutRedis(ctx, redisErr)
	}
	if !a.Redis.Embedded() {
		if err := a.rememberRedis(ctx); err != nil {
			a.Config.Log.Warn("cannot note that --redis-url works, so a later start may need Redis to be up", "error", err)
		}
	}
	return nil
}

// A Redis that is down looks like a mistyped address, and cannot check a password. So the database keeps the hash of
// each URL that has worked, with whether it led to a cluster, and only such a URL may start a server without Redis.
func (c Config) redisRecordName() string {
	return fmt.Sprintf("redis-%x", sha256.Sum256([]byte(c.RedisURL)))
}

func (a *App) rememberRedis(ctx context.Context) error {
	name, sharded := a.Config.redisRecordName(), []byte(strconv.FormatBool(a.Redis.Sharded()))
	err := a.DB.Tx(ctx, func(tx *ent.Tx) error {
		if _, err := tx.Secret.Delete().Where(secret.Name(name)).Exec(ctx); err != nil {
			return err
		}
		return tx.Secret.Create().SetName(name).SetData(sharded).Exec(ctx)
	})
	if database.IsDuplicate(err) { // Another server is starting too.
		return nil
	}
	return err
}

func (a *App) startWithoutRedis(ctx context.Context, cause error) error {
	record, err := a.DB.Secret.Query().Where(secret.Name(a.Config.redisRecordName())).Only(ctx)
	if ent.IsNotFound(err) {
		return fmt.Errorf("%w; a server starts without Redis only if its --redis-url has worked for this shop before", cause)
	} else if err != nil {
		return errors.Join(cause, err)
	}
	if a.Redis, err = redisconn.OpenAway(a.Config.RedisURL, string(record.Data) == "true"); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Redis.Close)
	a.Config.Log.WarnContext(ctx, "Redis is away; starting with the database alone", "error", cause)
	return nil
}
