package analyzer

import "github.com/chartvet/chartvet/analyzer/internal/kube"

// The minors of Kubernetes 1 that are checked unless a chart or an option narrows them.
const (
	OldestKubeMinor = kube.OldestMinor
	NewestKubeMinor = kube.NewestMinor
)
