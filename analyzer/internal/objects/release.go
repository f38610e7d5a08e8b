package objects

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// A Document is an object of one type, with its fields.
type Document struct {
	File *File
	kube.Type
	// Guard holds where it is emitted, and Served on the clusters that have its type.
	Guard, Served bdd.Guard
	*Field

	kindAt yamltree.Origin
	labels *Field
}

// HasUnread reports whether some of its own text is a hole.
func (d *Document) HasUnread() bool { return d.forms[0].HasUnread }

// Name returns metadata.name.
func (d *Document) Name() *Field { return d.Get("metadata", "name") }

// Namespace returns metadata.namespace.
func (d *Document) Namespace() *Field { return d.Get("metadata", "namespace") }

// Hook returns the annotation that makes it a hook.
func (d *Document) Hook() *Field { return d.Get("metadata", "annotations", "helm.sh/hook") }

// podTemplates has the path of the pod in each built-in kind that makes some.
var podTemplates = map[string][]string{
	"Pod": {}, "CronJob": {"spec", "jobTemplate", "spec", "template"},
	"Deployment": inSpec, "StatefulSet": inSpec, "DaemonSet": inSpec, "ReplicaSet": inSpec, "ReplicationController": inSpec, "Job": inSpec,
}

var inSpec = []string{"spec", "template"}

// Workloads are those kinds.
var Workloads = slices.Sorted(maps.Keys(podTemplates))

// Pod returns the field that holds the metadata and the spec of its pods, or nil if it makes none.
func (d *Document) Pod() *Field {
	if path, ok := podTemplates[d.Kind]; ok {
		return d.Get(path...)
	}
	return nil
}

// Containers returns those of the spec of a pod, the init containers first.
func Containers(spec *Field) []*Field {
	return append(spec.All("initContainers[]"), spec.All("containers[]")...)
}

// A Release is the documents of an index, for questions that go across them.
type Release struct {
	*value.Space
	Index     Index
	Catalog   *schema.Catalog
	Documents []*Document
	// Namespace is the one that the release is installed in.
	Namespace string
	// Focus, if it is set, is the field of another run that a question is about. Those that lie apart from its path need no look.
	Focus *Field

	names map[string]*Offer // by kind
	asked *Offer
}

// Release returns the documents. A file below crds/ gives none, as only its heads are read.
func (index Index) Release(s *value.Space, catalog *schema.Catalog, namespace string) *Release {
	r, served := &Release{Space: s, Index: index, Catalog: catalog, Namespace: namespace, names: map[string]*Offer{}}, map[kube.Type]bdd.Guard{}
	for _, f := range index {
		for _, o := range f.Objects {
			if _, known := served[o.Type]; !known {
				api, builtIn := kube.Lookup(o.APIVersion, o.Kind)
				served[o.Type] = s.WhereKube(func(k kube.Version) bool { return !builtIn || api.Served(k.Minor) })
			}
			d := &Document{File: f, Type: o.Type, Guard: o.Guard, Served: served[o.Type], kindAt: o.kindOrigin}
			if !f.Entry.IsCRD {
				d.Field = &Field{Doc: d, Within: d.Guard, forms: []yamltree.Edge{{Guard: d.Guard, Node: o.Root}}}
				r.Documents = append(r.Documents, d)
			}
		}
	}
	return r
}

// IsInFocus reports whether a field may matter to the question.
func (r *Release) IsInFocus(f *Field) bool {
	return r.Focus == nil || f.Doc.Kind == r.Focus.Doc.Kind && strings.HasPrefix(r.Focus.Path(), f.Path())
}

// OfKind returns the documents of some kinds.
func (r *Release) OfKind(kinds ...string) (all []*Document) {
	for _, d := range r.Documents {
		if slices.Contains(kinds, d.Kind) {
			all = append(all, d)
		}
	}
	return all
}

// Unseen returns where some file may emit objects that are not known.
func (r *Release) Unseen() (g bdd.Guard) {
	for _, f := range r.Index {
		g = r.Either(g, f.Unseen())
	}
	return g
}

// Unseen returns where the file may emit objects that are not known.
func (f *File) Unseen() bdd.Guard {
	if f.unseen == nil {
		f.unseen = new(f.findUnseen())
	}
	return *f.unseen
}

func (f *File) findUnseen() bdd.Guard {
	s, g := f.space, bdd.Of(f.unread)
	for _, document := range f.Tree.Documents {
		root := &Field{Doc: &Document{File: f}, forms: []yamltree.Edge{document}}
		unseenItems := root.Get("items").Unseen()
		for _, item := range root.Get("items").Items() {
			unseenItems = s.Either(unseenItems, s.And(item.Within, item.Get("kind").IsNot().Not()))
		}
		g = s.Either(s.Either(g, s.And(s.Or(root.Get("kind").MayBe("List"), root.Get("kind").Where(kube.IsList)), unseenItems)), root.Get("kind").MayBe(""))
	}
	return g
}

// Suppliers returns the inputs that give some of a word of the document.
func (d *Document) Suppliers(text string) []*value.Slot { return d.File.reader.Suppliers(text) }

// All holds where all the guards do.
func (r *Release) All(guards ...bdd.Guard) bdd.Guard {
	all := bdd.True
	for _, g := range guards {
		all = r.And(all, g)
	}
	return all
}

// Immutable returns the fields that the server does not update.
func (d *Document) Immutable() (fields []*Field) {
	for _, path := range kube.ImmutableFields(d.Kind) {
		fields = append(fields, d.All(path)...)
	}
	return fields
}

// IsFormOf reports whether two documents come from the same lines: with another apiVersion, or in another iteration.
func (d *Document) IsFormOf(other *Document) bool {
	return d.File == other.File && d.Kind == other.Kind && d.kindAt.Site == other.kindAt.Site && d.kindAt.Offset == other.kindAt.Offset &&
		d.kindAt.Outermost() == other.kindAt.Outermost()
}
