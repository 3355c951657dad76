package fileid

import "golang.org/x/sys/unix"

// At identifies a file or a folder, and is the zero ID if there is none. A folder's changes with the names in it.
func At(path string) ID {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return ID{}
	}
	return idOf(&stat)
}

func idOf(stat *unix.Stat_t) ID {
	return ID{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: stat.Ino}
}

// Seen is what lay at a path.
type Seen struct {
	Path string
	ID
}

// See looks at a path now.
func See(path string) Seen { return Seen{path, At(path)} }

// Unchanged reports whether each path still holds what was seen there.
func Unchanged(seen []Seen) bool {
	for _, s := range seen {
		if At(s.Path) != s.ID {
			return false
		}
	}
	return true
}
