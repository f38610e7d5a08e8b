package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

const (
	apiModule       = "k8s.io/api"
	machineryModule = "k8s.io/apimachinery"
)

// download returns the folder of each module at a Kubernetes minor.
func download(minor int) (map[string]string, error) {
	version := fmt.Sprintf("v0.%d.0", minor)
	if minor == 16 {
		version = "v0.16.4" // v0.16.0 is not to be had, and patch releases add no fields
	}
	folders := map[string]string{}
	for _, module := range []string{apiModule, machineryModule} {
		cmd := exec.Command("go", "mod", "download", "-json", module+"@"+version)
		cmd.Dir = os.TempDir() // outside this module, so that go.mod and go.sum stay as they are
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("downloading %s@%s: %w\n%s", module, version, err, out)
		}
		var answer struct{ Dir string }
		if err := json.Unmarshal(out, &answer); err != nil {
			return nil, fmt.Errorf("downloading %s@%s: %w", module, version, err)
		}
		folders[module] = answer.Dir
	}
	return folders, nil
}
