// Generate writes the table of package fields from the source of k8s.io/api at each Kubernetes minor.
package main

import (
	"fmt"
	"os"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: generate TABLE")
		os.Exit(2)
	}
	if err := generate(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func generate(file string) error {
	var releases []release
	for minor := kube.OldestMinor; minor <= kube.NewestMinor; minor++ {
		modules, err := download(minor)
		if err != nil {
			return err
		}
		r, err := readRelease(modules)
		if err != nil {
			return fmt.Errorf("1.%d: %w", minor, err)
		}
		releases = append(releases, r)
	}
	return os.WriteFile(file, []byte(table(releases, kube.OldestMinor)), 0o644)
}
