package config

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer"
)

func (r *reader) customAPIs(n *yaml.Node) (all []analyzer.CustomAPI) {
	for _, item := range r.list(n, "customAPIs") {
		var api analyzer.CustomAPI
		var removed int
		before := len(r.errs)
		r.mapping(item, "a custom API", "key", r.apiFields(&api, &removed))
		switch {
		case len(r.errs) > before:
		case api.APIVersion == "":
			r.failf(item.Line, "a custom API needs an apiVersion")
		case api.First == 0 && api.Deprecated == 0 && removed == 0:
			r.failf(item.Line, "%s needs at least one of introduced, deprecated and removed", api.APIVersion)
		case removed > 0 && max(api.First, api.Deprecated) >= removed || api.Deprecated > 0 && api.Deprecated < api.First:
			r.failf(item.Line, "%s must be introduced, deprecated and removed in that order", api.APIVersion)
		case api.Deprecated > 0 && api.Replacement == "" && removed == 0:
			r.failf(item.Line, "%s needs a replacement: a deprecated API is reported only where its successor is served", api.APIVersion)
		case slices.ContainsFunc(all, sameAPI(api)):
			r.failf(item.Line, "%s is listed twice", strings.TrimSpace(api.APIVersion+" "+api.Kind))
		}
		api.Last = max(removed-1, 0)
		all = append(all, api)
	}
	return all
}

func (r *reader) apiFields(api *analyzer.CustomAPI, removed *int) fields {
	minor := func(what string, to *int) func(*yaml.Node) {
		return func(n *yaml.Node) { *to, _ = strconv.Atoi(r.scalar(n, what, checkMinor)) }
	}
	return fields{
		"apiVersion":  func(n *yaml.Node) { api.APIVersion = r.scalar(n, "apiVersion", checkAPIVersion) },
		"kind":        func(n *yaml.Node) { api.Kind = r.scalar(n, "kind", checkKind) },
		"replacement": func(n *yaml.Node) { api.Replacement = r.scalar(n, "replacement", checkAPIVersion) },
		"introduced":  minor("introduced", &api.First),
		"deprecated":  minor("deprecated", &api.Deprecated),
		"removed":     minor("removed", removed),
	}
}

func sameAPI(a analyzer.CustomAPI) func(analyzer.CustomAPI) bool {
	return func(b analyzer.CustomAPI) bool { return a.APIVersion == b.APIVersion && a.Kind == b.Kind }
}

var (
	// The minor starts at 2, since the one before a removal must not be zero, which leaves the bound open.
	checkMinor      = shaped(`^v?1\.([2-9]|[1-9]\d{1,2})(?:\.0)?$`, "a minor of Kubernetes such as 1.30")
	checkAPIVersion = shaped(`^([a-z0-9.-]+/[a-z0-9-]+)$`, "a group and a version such as example.com/v1")
	checkKind       = shaped(`^([A-Z][A-Za-z0-9]*)$`, "a kind such as Certificate")
	checkAPIName    = shaped(`^([^\s,]+)$`, "one API such as example.com/v1 or example.com/v1/Widget")
)

// shaped returns a check whose result is the first group of the pattern.
func shaped(pattern, wanted string) func(string) (string, error) {
	shape := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) (string, error) {
		if m := shape().FindStringSubmatch(text); m != nil {
			return m[1], nil
		}
		return "", fmt.Errorf("%q is not %s", text, wanted)
	}
}
