package releases

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/written"
)

// A repository holds what releases refer to by name.
type repository struct {
	files      []string
	named      map[reference][]object
	namespaces map[string]string // what the kustomization of a folder gives, by folder
	patches    []patch
	patchFiles map[string]bool
}

type reference struct{ kind, name string }

func (f *Finder) repositoryAt(folder string) *repository {
	if f.repositories[folder] != nil {
		return f.repositories[folder]
	}
	r := &repository{files: f.yamlBelow(folder), named: map[reference][]object{}, namespaces: map[string]string{}, patchFiles: map[string]bool{}}
	f.repositories[folder] = r
	for _, file := range r.files {
		for _, o := range f.manifest(file).objects {
			switch {
			case isKustomization(file):
				r.addKustomization(f, o, checkout.Folder(folder))
			case o.kind == "Kustomization":
				r.addPatches(f, o, o.Get("spec"), checkout.Folder(folder))
			case o.kind == "ConfigMap", o.group == fluxSourceGroup:
				r.add(o)
			}
		}
	}
	return r
}

func (r *repository) add(o object) {
	r.named[reference{o.kind, o.name}] = append(r.named[reference{o.kind, o.name}], o)
}

func (r *repository) addKustomization(f *Finder, o object, boundary checkout.Boundary) {
	r.namespaces[checkout.Resolve(path.Dir(o.file))] = o.Get("namespace").Text()
	for _, generator := range o.Get("configMapGenerator").Items() {
		r.add(object{Value: generator, file: o.file, kind: "ConfigMap", name: generator.Get("name").Text(), namespace: generator.Get("namespace").Text()})
	}
	r.addPatches(f, o, o.Value, boundary)
}

// nearest returns the object that shares most folders with a file. Of two that are as near, each may be another cluster's.
func (r *repository) nearest(kind, name, namespace, from string) (best object, found bool) {
	most := -1
	for _, o := range r.named[reference{kind, name}] {
		// A kustomization puts all of its folder into one namespace, whatever they say.
		if o.namespace != "" && namespace != "" && o.namespace != namespace && (path.Dir(o.file) != path.Dir(from) || r.namespaceAt(from) == "") {
			continue
		}
		if shared := sharedNames(o.file, from); shared > most {
			best, found, most = o, true, shared
		} else if shared == most && !sameSource(o.Value, best.Value) {
			found = false
		}
	}
	return best, found
}

func sharedNames(a, b string) (n int) {
	x, y := strings.Split(checkout.Resolve(a), string(filepath.Separator)), strings.Split(checkout.Resolve(b), string(filepath.Separator))
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}

// sameSource reports whether two objects are copies of one source of charts.
func sameSource(a, b written.Value) bool {
	for _, field := range [][]string{{"spec", "url"}, {"spec", "ref", "tag"}, {"spec", "ref", "semver"}} {
		if a.Get(field...).Text() != b.Get(field...).Text() {
			return false
		}
	}
	return a.Get("spec", "url").Text() != ""
}

// namespaceAt returns what the nearest kustomization that names a namespace gives a file, or "".
func (r *repository) namespaceAt(file string) string {
	for dir := filepath.Dir(checkout.Resolve(file)); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if namespace := r.namespaces[dir]; namespace != "" {
			return namespace
		}
	}
	return ""
}
