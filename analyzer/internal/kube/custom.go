package kube

import "strings"

// CustomAPIs are lifetimes that a user declares for custom resources. One without a kind covers its whole apiVersion.
type CustomAPIs []API

// Lookup returns the lifetime of a kind under an apiVersion, built-in or custom.
func (all CustomAPIs) Lookup(apiVersion, kind string) (API, bool) {
	found, ok := Lookup(apiVersion, kind)
	for _, a := range all {
		if a.APIVersion == apiVersion && (a.Kind == kind || a.Kind == "" && !ok) {
			found, ok = a, true
			found.Kind = kind
		}
	}
	return found, ok
}

// MayList reports whether a cluster of that minor can have a custom name in its discovery.
func (all CustomAPIs) MayList(name string, minor int) bool {
	apiVersion, kind := name, ""
	if strings.Count(name, "/") == 2 {
		apiVersion, kind = name[:strings.LastIndex(name, "/")], name[strings.LastIndex(name, "/")+1:]
	}
	a, declared := all.Lookup(apiVersion, kind)
	return !declared || a.Exists(minor)
}
