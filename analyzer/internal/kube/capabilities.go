package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// Capabilities has the shape of Helm's type of that name, so that it prints and serialises alike.
type Capabilities struct {
	KubeVersion KubeVersion
	APIVersions VersionSet
	HelmVersion BuildInfo
}

// KubeVersion is .Capabilities.KubeVersion.
type KubeVersion struct { //nolint:revive // named as in Helm, since messages and typeOf show the name
	Version string
	plain   string
	Major   string
	Minor   string
}

// VersionSet is .Capabilities.APIVersions.
type VersionSet []string

// BuildInfo is .Capabilities.HelmVersion.
type BuildInfo struct {
	Version           string `json:"version,omitempty"`
	GitCommit         string `json:"git_commit,omitempty"`
	GitTreeState      string `json:"git_tree_state,omitempty"`
	GoVersion         string `json:"go_version,omitempty"`
	KubeClientVersion string `json:"kube_client_version"`
}

// NewCapabilities describes a cluster that serves the named APIs.
func NewCapabilities(k Version, h Helm, served []string) *Capabilities {
	return &Capabilities{KubeVersion{k.String(), "", strconv.Itoa(k.Major), k.MinorText()}, served, h.BuildInfo()}
}

// FromFlag returns what 'helm template' makes of --kube-version. Unlike a cluster, it loses some of a vendor's marks.
func FromFlag(k Version, h Helm) KubeVersion {
	v := KubeVersion{k.String(), k.Plain(), strconv.Itoa(k.Major), strconv.Itoa(k.Minor)}
	if !h.AtLeast(3, 19) {
		v.plain = ""
	} else if !h.AtLeast(4, 1) {
		v.Version = k.Plain()
	}
	return v
}

// BuildInfo returns what templates see of the release.
func (h Helm) BuildInfo() BuildInfo {
	return BuildInfo{Version: "v" + h.String(), GitTreeState: "clean", GoVersion: fmt.Sprintf("go1.%d", h.Go)}
}

// Copy is callable from templates.
func (c *Capabilities) Copy() *Capabilities { return c }

func (v *KubeVersion) String() string { return cmp.Or(v.plain, v.Version) }

// GitVersion is callable from templates.
func (v *KubeVersion) GitVersion() string { return v.Version }

// Has is callable from templates.
func (s VersionSet) Has(name string) bool { return slices.Contains(s, name) }
