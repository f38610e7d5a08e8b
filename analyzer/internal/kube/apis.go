// Package kube knows the outside assignment of a chart: Kubernetes versions, the APIs that each serves, and Helm releases.
package kube

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// apisTable has one row for each built-in apiVersion and kind. See docs/kubernetes-releases.md.
//
//go:embed apis.tsv
var apisTable string

// Never stands for a minor that has not been announced.
const Never = math.MaxInt32

// An API is a built-in kind under one apiVersion, with the minors of Kubernetes 1 that bound its life.
type API struct {
	APIVersion, Kind        string
	First, Last, Deprecated int
	OnByDefault             bool
	Replacement             string // an apiVersion, or empty
}

// Exists reports whether a minor can serve the API, if need be after it is switched on.
func (a API) Exists(minor int) bool { return a.First <= minor && minor <= a.Last }

// Served reports whether a stock cluster serves the API.
func (a API) Served(minor int) bool { return a.OnByDefault && a.Exists(minor) }

type apiIndex struct {
	byName map[string][]API // "group/version" and "group/version/Kind", as discovery names them
	byKind map[string][]API
	groups map[string]bool
}

var apis = sync.OnceValue(func() apiIndex {
	index := apiIndex{map[string][]API{}, map[string][]API{}, map[string]bool{}}
	minor := func(cell string) int {
		n, err := strconv.Atoi(strings.TrimPrefix(cell, "1."))
		if err != nil {
			return Never
		}
		return n
	}
	for _, row := range strings.Split(strings.TrimRight(apisTable, "\n"), "\n")[1:] {
		cell := strings.Split(row, "\t")
		a := API{cell[0], cell[1], minor(cell[2]), minor(cell[3]), minor(cell[4]), cell[5] == "on", cell[6]}
		for _, name := range []string{a.APIVersion, a.APIVersion + "/" + a.Kind} {
			index.byName[name] = append(index.byName[name], a)
		}
		index.byKind[a.Kind] = append(index.byKind[a.Kind], a)
		index.groups[GroupOf(a.APIVersion)] = true
	}
	return index
})

// Lookup returns the built-in API that holds a kind under an apiVersion.
func Lookup(apiVersion, kind string) (API, bool) {
	for _, a := range OfKind(kind) {
		if a.APIVersion == apiVersion {
			return a, true
		}
	}
	return API{}, false
}

// Named returns the built-in APIs that put a name into discovery.
func Named(name string) []API { return apis().byName[name] }

// OfKind returns every built-in API that ever held a kind.
func OfKind(kind string) []API { return apis().byKind[kind] }

// ServedFor returns the apiVersion to use for a kind on a minor, or "" if there is none.
func ServedFor(kind string, minor int) string {
	best := API{First: -1}
	for _, a := range OfKind(kind) {
		if a.Served(minor) && (a.Last > best.Last || a.Last == best.Last && a.First > best.First) {
			best = a
		}
	}
	return best.APIVersion
}

// GroupOf returns the group of an apiVersion or a discovery name; the core group is "".
func GroupOf(name string) string {
	if group, _, ok := strings.Cut(name, "/"); ok && group != "v1" {
		return group
	}
	return ""
}

// BuiltInGroup reports whether Kubernetes itself has ever had the group.
func BuiltInGroup(group string) bool { return apis().groups[group] }

var discovered sync.Map // minor -> []string

// Discovery lists what .Capabilities.APIVersions holds on a stock cluster. The caller must not change the list.
func Discovery(minor int) []string {
	if names, ok := discovered.Load(minor); ok {
		return names.([]string)
	}
	var names []string
	for name, behind := range apis().byName {
		if slices.ContainsFunc(behind, func(a API) bool { return a.Served(minor) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	discovered.Store(minor, names)
	return names
}

// A Type is what an object says it is.
type Type struct{ APIVersion, Kind string }

// IsList reports whether a kind only holds other objects, if it has items.
func IsList(kind string) bool { return strings.HasSuffix(kind, "List") }

// subresourceKinds are posted to another resource. Discovery lists them under that one's version, so the table lacks them.
var subresourceKinds = []string{"Scale", "Eviction", "TokenRequest", "DeploymentRollback", "Options", "Dummy"}

// IsOfSubresource reports whether a kind, or a name that ends in one, belongs to a subresource.
func IsOfSubresource(name string) bool {
	return slices.ContainsFunc(subresourceKinds, func(kind string) bool { return strings.HasSuffix(name, kind) })
}
