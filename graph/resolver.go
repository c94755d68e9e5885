// Package graph is the GraphQL API. Its resolvers convert, call one service and convert back.
package graph

//go:generate go tool gqlgen generate --config ../gqlgen.yml

import (
	"doorbuster/internal/database"
	"doorbuster/internal/domain"
)

// Resolver holds the services that resolvers call.
type Resolver struct {
	DB    *database.DB
	Clock domain.Clock
}
