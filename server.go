// Doorbuster sells limited vouchers to a crowd that arrives in the same second.
package main

import (
	"os"

	"doorbuster/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
