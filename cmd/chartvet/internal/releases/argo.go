package releases

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/written"
)

var (
	// vaultPlaceholder matches what the Argo CD Vault Plugin fills in.
	vaultPlaceholder = regexp.MustCompile(`<path:[^>]*>`)
	// buildVariable matches what Argo CD substitutes in parameters and in the names of files.
	buildVariable = regexp.MustCompile(`\$\{?\w|<path:`)
)

func sourcesOf(spec written.Value) []written.Value {
	if sources := spec.Get("sources").Items(); sources != nil {
		return sources
	}
	return []written.Value{spec.Get("source")}
}

// application returns a release for each source that is a chart.
func (o reading) application() (found []*Release) {
	sources := sourcesOf(o.Get("spec"))
	for _, source := range sources {
		if source.Node == nil || source.Get("plugin").Node != nil {
			continue
		}
		r := o.newRelease(source)
		if o.useSource(r, source) {
			o.addHelmOptions(r, source.Get("helm"), sources)
			found = append(found, r)
		}
	}
	for i, r := range found[min(1, len(found)):] {
		r.Title += fmt.Sprintf(", chart %d", i+2)
	}
	return found
}

// useSource finds the chart of a source, and reports whether Helm renders it.
func (o reading) useSource(r *Release, source written.Value) bool {
	url, version, hasOptions := source.Get("repoURL").Text(), source.Get("targetRevision").Text(), source.Get("helm").Node != nil
	switch chart, folder := source.Get("chart").Text(), source.Get("path").Text(); {
	case (chart != "" || hasOptions) && o.repository().patchFiles[o.file]:
		r.Skipped = isPatch
	case chart != "":
		if url != "" && !strings.Contains(url, "://") {
			url = "oci://" + url
		}
		o.usePulledChart(r, remoteChart{url, chart, version})
	case strings.HasPrefix(url, "oci://") && hasOptions:
		repository, name := path.Split(strings.TrimSuffix(url, "/"))
		o.usePulledChart(r, remoteChart{repository, name, version})
	default:
		return folder != "" && (o.useLocalChart(r, folder) || hasOptions)
	}
	return true
}

func (o reading) addHelmOptions(r *Release, helm written.Value, sources []written.Value) {
	if name := cmp.Or(helm.Get("releaseName").Text(), o.name); !fluxVariable.MatchString(name) {
		r.Options.ReleaseName = name
	}
	r.Options.Namespace = cmp.Or(helm.Get("namespace").Text(), o.Get("spec", "destination", "namespace").Text())
	r.Options.KubeVersion = cmp.Or(helm.Get("kubeVersion").Text(), r.Options.KubeVersion)
	for _, api := range helm.Get("apiVersions").Items() {
		r.Options.APIVersions = append(r.Options.APIVersions, api.Text())
	}
	for _, entry := range helm.Get("valueFiles").Items() {
		o.addValueFile(r, entry, helm.Get("ignoreMissingValueFiles").Text() == "true", sources)
	}
	// Argo CD reads only one of the two.
	if object := helm.Get("valuesObject"); object.Is(yaml.MappingNode) {
		addInline(r, object, vaultPlaceholder)
	} else {
		addInline(r, helm.Get("values"), vaultPlaceholder)
	}
	for _, flag := range []given.Flag{given.Set, given.SetString} {
		for _, parameter := range helm.Get("parameters").Items() {
			if isString := parameter.Get("forceString").Text() == "true"; isString == (flag == given.SetString) {
				addParameter(r, flag, parameter.Get("name"), parameter.Get("value"))
			}
		}
	}
	for _, parameter := range helm.Get("fileParameters").Items() {
		r.addUnknown(parameter.Get("name").Text())
	}
	options := func(field string) []string { return []string{"spec", "source", "helm", field} }
	r.add(o.repository().patched(o.object, options("valuesObject"), options("values"), options("valueFiles"), options("parameters"), []string{"spec", "sources"}), nil)
}

// addValueFile leaves all values free for a file that is not in this repository.
func (o reading) addValueFile(r *Release, entry written.Value, optional bool, sources []written.Value) {
	name, folder := entry.Text(), r.Chart
	ref, rest, _ := strings.Cut(name, "/")
	isReferred := slices.ContainsFunc(sources, func(source written.Value) bool { return "$"+source.Get("ref").Text() == ref })
	if isReferred || ref == "" {
		name, folder = rest, o.root()
	}
	switch {
	case strings.Contains(name, "://") || buildVariable.MatchString(name):
		r.addUnknown("")
	case strings.ContainsAny(name, "*?["):
		base, pattern := doublestar.SplitPattern(name)
		dir, err := o.locate(folder, base)
		var matches []string
		if err == nil {
			matches, _ = doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		}
		if slices.Sort(matches); matches == nil {
			r.addUnknown("")
		}
		for _, match := range matches {
			o.addFile(r, entry, dir, match, vaultPlaceholder)
		}
	case !isReferred && ref != "":
		o.addChartFile(r, entry, name, optional, vaultPlaceholder)
	case o.finder.isFile(o.finder.name(path.Join(folder, name))) || !isReferred && !optional:
		o.addFile(r, entry, folder, name, vaultPlaceholder)
	case isReferred:
		r.addUnknown("") // the source may be another repository
	}
}

var unescapedComma = regexp.MustCompile(`\\?,`)

func addParameter(r *Release, flag given.Flag, name, value written.Value) {
	text := value.Text()
	if name.Text() == "" || buildVariable.MatchString(text) {
		r.addUnknown(name.Text())
		return
	}
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") { // Argo CD escapes commas, but for those of a list
		text = unescapedComma.ReplaceAllLiteralString(text, `\,`)
	}
	r.add(given.Parameter(flag, name.Text()+"="+text, name, value))
}

func (o reading) applicationSet() []*Release {
	for _, source := range sourcesOf(o.Get("spec", "template", "spec")) {
		if source.Get("chart").Node != nil || source.Get("helm").Node != nil {
			r := o.newRelease(o.Get("kind"))
			r.Skipped = "only Argo CD can run its generators"
			return []*Release{r}
		}
	}
	return nil
}
