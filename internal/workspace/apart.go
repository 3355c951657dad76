package workspace

import (
	"cmp"
	"io/fs"
	"os"
)

// definitionsApart is the folder that holds the definitions, if they are not with the data. A bundle
// sets it, so that it can run in any folder without writing them there.
func definitionsApart() string { return os.Getenv("PENSTOCK_DEFINITIONS") }

// definitionsOf is where the definitions are read for the data and exports in root.
func definitionsOf(root string) fs.FS { return os.DirFS(cmp.Or(definitionsApart(), root)) }
