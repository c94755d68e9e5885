// Package ent is the database client, generated from the tables in ent/schema.
package ent

//go:generate go run entc.go
