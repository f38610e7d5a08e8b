package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

const (
	apiModule        = "k8s.io/api"
	machineryModule  = "k8s.io/apimachinery"
	aggregatorModule = "k8s.io/kube-aggregator" // for APIService
)

// downloadRelease returns the folder of each module at a Kubernetes minor.
func downloadRelease(minor int) (map[string]string, error) {
	version := fmt.Sprintf("v0.%d.0", minor)
	if minor == 16 {
		version = "v0.16.4" // v0.16.0 is not to be had, and patch releases add no fields
	}
	folders := map[string]string{}
	for _, module := range []string{apiModule, machineryModule, aggregatorModule} {
		folder, err := download(module + "@" + version)
		if err != nil {
			return nil, err
		}
		folders[module] = folder
	}
	return folders, nil
}

// download returns the folder of a module, named as path@version.
func download(module string) (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", module)
	cmd.Dir = os.TempDir() // outside this module, so that go.mod and go.sum stay as they are
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w\n%s", module, err, out)
	}
	var answer struct{ Dir string }
	if err := json.Unmarshal(out, &answer); err != nil {
		return "", fmt.Errorf("downloading %s: %w", module, err)
	}
	return answer.Dir, nil
}
