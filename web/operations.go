package web

import _ "embed"

// SaleOperations is the GraphQL that the sale page sends, for programs that act as its visitors.
//
//go:embed src/sale/operations.graphql
var SaleOperations string
