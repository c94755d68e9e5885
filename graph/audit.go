package graph

import (
	"context"

	"doorbuster/graph/model"
	"doorbuster/internal/domain"
)

// auditActors lists every account by name, and then every key. Neither is ever deleted.
func (r *Resolver) auditActors(ctx context.Context) (actors []*model.AuditActor, err error) {
	accounts, err := r.Auth.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	for _, a := range accounts {
		actors = append(actors, &model.AuditActor{Kind: string(domain.StaffCaller), ID: a.ID, Name: a.Name, Detail: a.Email})
	}
	keys, err := r.Auth.Keys(ctx)
	for _, key := range keys {
		actors = append(actors, &model.AuditActor{Kind: string(domain.KeyCaller), ID: key.ID, Name: key.Name, Detail: key.Prefix + "…"})
	}
	return actors, err
}
