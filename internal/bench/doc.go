// Package bench holds the benchmarks that time chartvet as a whole process. It has no code of its own.
package bench
