// Package ahead starts work on an idle core before its result is needed.
package ahead

import "sync"

// Start runs f in the background, and returns a function that waits for its result. If f panics, so does that function.
func Start[T any](f func() T) func() T {
	result := sync.OnceValue(f)
	go func() {
		defer func() { _ = recover() }()
		result()
	}()
	return result
}
