// Package acceptance holds the tests of the whole product. They start the real server and speak GraphQL and HTTP to it.
package acceptance
