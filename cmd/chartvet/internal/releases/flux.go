package releases

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/written"
)

// fluxVariable matches what a Flux Kustomization substitutes after its build.
var fluxVariable = regexp.MustCompile(`\$\{[^}]*\}`)

func (o reading) helmRelease() *Release {
	r, spec, repository := o.newRelease(o.Get("kind")), o.Get("spec"), o.repository()
	template, reference := spec.Get("chart", "spec"), spec.Get("chartRef")
	if repository.patchFiles[o.file] {
		r.Skipped = isPatch
		return r
	}
	o.namespace = cmp.Or(o.namespace, repository.namespaceAt(o.file))
	if reference.Node != nil {
		template = o.useReferredChart(r, reference)
	}
	if r.Chart == "" && r.Skipped == "" {
		o.useChartTemplate(r, template)
	}
	o.nameHelmRelease(r)
	for _, entry := range template.Get("valuesFiles").Items() {
		optional := template.Get("ignoreMissingValuesFiles").Text() == "true"
		if template.Get("sourceRef", "kind").Text() == "HelmRepository" {
			o.addChartFile(r, entry, entry.Text(), optional, fluxVariable)
		} else if r.Chart != "" { // a Git source names them from its root
			o.addChartFile(r, entry, checkout.Relative(checkout.Resolve(r.Chart), checkout.Resolve(path.Join(o.root(), entry.Text()))), optional, fluxVariable)
		}
	}
	// A reference with a target path wins even over the inline values.
	for _, from := range spec.Get("valuesFrom").Items() {
		if from.Get("targetPath").Text() == "" {
			o.addReference(r, from)
		}
	}
	addInline(r, spec.Get("values"), fluxVariable)
	for _, from := range spec.Get("valuesFrom").Items() {
		if from.Get("targetPath").Text() != "" {
			o.addReference(r, from)
		}
	}
	r.add(repository.patched(o.object, []string{"spec", "values"}, []string{"spec", "valuesFrom"}, []string{"spec", "chart", "spec", "valuesFiles"}), nil)
	return r
}

// nameHelmRelease leaves a name that has a variable at Helm's default.
func (o reading) nameHelmRelease(r *Release) {
	const longest, kept = 53, 40
	name, target := o.name, o.Get("spec", "targetNamespace").Text()
	if target != "" {
		name = target + "-" + name
	}
	if name = cmp.Or(o.Get("spec", "releaseName").Text(), name); !fluxVariable.MatchString(name) {
		if r.Options.ReleaseName = name; len(name) > longest {
			r.Options.ReleaseName = fmt.Sprintf("%s-%x", name[:kept], sha256.Sum256([]byte(name)))[:longest]
		}
	}
	if namespace := cmp.Or(target, o.namespace); !fluxVariable.MatchString(namespace) {
		r.Options.Namespace = namespace
	}
}

func (o reading) referred(reference written.Value) (object, bool) {
	return o.repository().nearest(reference.Get("kind").Text(), reference.Get("name").Text(), cmp.Or(reference.Get("namespace").Text(), o.namespace), o.file)
}

// useReferredChart follows a chartRef. For a HelmChart, it only returns that object's spec.
func (o reading) useReferredChart(r *Release, reference written.Value) (template written.Value) {
	referred, found := o.referred(reference)
	spec := referred.Get("spec")
	switch version := cmp.Or(spec.Get("ref", "semver").Text(), strings.ReplaceAll(spec.Get("ref", "tag").Text(), "_", "+")); {
	case !found:
		r.Skipped = fmt.Sprintf("no single %s named %s in this repository says which chart it takes", reference.Get("kind").Text(), reference.Get("name").Text())
	case referred.kind == "HelmChart":
		return spec
	case version == "" && spec.Get("ref", "digest").Node != nil:
		r.Skipped = "a digest alone does not say which version of the chart it takes"
	default:
		url, name := path.Split(strings.TrimSuffix(spec.Get("url").Text(), "/"))
		o.usePulledChart(r, remoteChart{url, name, version})
	}
	return written.Value{}
}

func (o reading) useChartTemplate(r *Release, template written.Value) {
	switch name, from := template.Get("chart").Text(), template.Get("sourceRef"); {
	case name == "":
		r.Skipped = "it names no chart"
	case from.Get("kind").Text() == "HelmRepository":
		wanted := remoteChart{name: name, version: template.Get("version").Text()}
		if source, found := o.referred(from); found {
			wanted.repository = source.Get("spec", "url").Text()
		}
		o.usePulledChart(r, wanted)
	default:
		o.useLocalChart(r, name)
	}
}

// addReference adds an entry of valuesFrom. A Secret is never read, even if the repository has it.
func (o reading) addReference(r *Release, from written.Value) {
	key, target := cmp.Or(from.Get("valuesKey").Text(), "values.yaml"), from.Get("targetPath")
	configMap, found := o.referred(from)
	// An overlay's generator adds to another's data.
	if !found || configMap.Get("behavior").Node != nil || o.repository().isPatched(configMap) {
		r.addUnknown(target.Text())
		return
	}
	r.Files = append(r.Files, configMap.file)
	data := configMap.Get("data", key)
	entry, file := generatedFrom(configMap, key)
	switch {
	case data.Node != nil && target.Text() == "":
		addInline(r, data, fluxVariable)
	case data.Node != nil && !fluxVariable.MatchString(target.Text()+data.Text()):
		flag, text := given.Set, data.Text()
		if len(text) > 1 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] {
			flag, text = given.SetString, strings.Trim(text, `"'`)
		}
		r.add(given.Parameter(flag, target.Text()+"="+text, target, data))
	case file != "" && target.Text() == "":
		o.addFile(r, entry, path.Dir(configMap.file), file, fluxVariable)
	default:
		r.addUnknown(target.Text())
	}
}

// generatedFrom returns the file that a configMapGenerator takes for a key, or "".
func generatedFrom(generator object, key string) (entry written.Value, file string) {
	for _, entry := range generator.Get("files").Items() {
		name, file, renamed := strings.Cut(entry.Text(), "=")
		if !renamed {
			name, file = path.Base(name), name
		}
		if name == key {
			return entry, file
		}
	}
	return written.Value{}, ""
}
