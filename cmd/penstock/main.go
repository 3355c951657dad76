// Penstock runs tested SQL pipes on files.
package main

import (
	"os"

	"penstock/internal/cli"
)

func main() { os.Exit(cli.Main()) }
