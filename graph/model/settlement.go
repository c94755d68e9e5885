package model

import "doorbuster/internal/settlement"

// The names under which gqlgen knows the list of settlement lines.
type (
	SettlementLineConnection = Connection[*settlement.Line]
	SettlementLineEdge       = Edge[*settlement.Line]
)
