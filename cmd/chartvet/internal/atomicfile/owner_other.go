//go:build !unix

package atomicfile

import "os"

// copyOwner leaves it to the folder, from which a new file inherits its access rights.
func copyOwner(*os.File, os.FileInfo) error { return nil }
