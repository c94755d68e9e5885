package model

import (
	"context"

	"doorbuster/ent"
)

// PageInfo says where a page lies in its list.
type PageInfo struct {
	HasNextPage     bool
	HasPreviousPage bool
	StartCursor     *string
	EndCursor       *string
}

// Edge is a row with its cursor.
type Edge[T any] struct {
	Cursor string
	Node   T
}

// Connection is a page of a list.
type Connection[T any] struct {
	Edges    []*Edge[T]
	Nodes    []T
	PageInfo PageInfo
	// Count is called only if the client asks for totalCount.
	Count func(context.Context) (*int, error)
}

// TotalCount is the length of the whole list, or nil if counting it would be slow.
func (c *Connection[T]) TotalCount(ctx context.Context) (*int, error) { return c.Count(ctx) }

// The names under which gqlgen knows each list.
type (
	AuditEntryConnection   = Connection[*ent.AuditEntry]
	AuditEntryEdge         = Edge[*ent.AuditEntry]
	BuyerBlockConnection   = Connection[*ent.BuyerRecord]
	BuyerBlockEdge         = Edge[*ent.BuyerRecord]
	CampaignConnection     = Connection[*ent.Campaign]
	CampaignEdge           = Edge[*ent.Campaign]
	DeliveryConnection     = Connection[*ent.Delivery]
	DeliveryEdge           = Edge[*ent.Delivery]
	InvitedBuyerConnection = Connection[*ent.Invite]
	InvitedBuyerEdge       = Edge[*ent.Invite]
	OrderConnection        = Connection[*ent.Order]
	OrderEdge              = Edge[*ent.Order]
	UnsoldCodeConnection   = Connection[*ent.PoolCode]
	UnsoldCodeEdge         = Edge[*ent.PoolCode]
	VoucherConnection      = Connection[*ent.Voucher]
	VoucherEdge            = Edge[*ent.Voucher]
)
