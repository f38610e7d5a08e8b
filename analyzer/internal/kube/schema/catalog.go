package schema

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// An Origin says where the type of a kind comes from.
type Origin int

// The origins.
const (
	NoOrigin Origin = iota // only the metadata is known
	BuiltIn
	Bundled // a cluster may have another release of the definition
	Defined // by a text given to Add
)

// bundledTable has the schemas of popular custom resources, in the shape of CustomResourceDefinitions.
//
//go:embed bundled.yaml
var bundledTable string

// A Catalog has the types of all kinds. A nil one is empty. It is safe for concurrent use.
type Catalog struct {
	mu      sync.Mutex
	sources []*source
	found   map[kube.Type]lookup
}

// A lookup is what a catalog's own definitions say about a type.
type lookup struct {
	kindDefined bool
	root        *Type // nil also if the definition lacks the version
}

var bundled = Catalog{sources: []*source{{text: bundledTable}}}

// NewCatalog returns a catalog of the built-in and bundled kinds.
func NewCatalog() *Catalog { return &Catalog{} }

// Add registers the CustomResourceDefinitions in YAML text, which is not read until a kind is asked for.
// The first definition of a kind wins. Other documents, and those that do not parse, are skipped.
func (c *Catalog) Add(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sources, c.found = append(c.sources, &source{text: text}), nil
}

// Of returns the type of a kind.
func (c *Catalog) Of(t kube.Type) (*Type, Origin) {
	if _, ok := kube.Lookup(t.APIVersion, t.Kind); ok {
		return &Type{form: structForm, record: sharedRecord(recordName{t.APIVersion, t.Kind, true})}, BuiltIn
	}
	found, origin := c.lookUp(t), Defined
	if !found.kindDefined {
		found, origin = bundled.lookUp(t), Bundled
	}
	if found.root == nil {
		return unknownKind, NoOrigin
	}
	return found.root, origin
}

// IsBundled reports whether a type is one of the popular custom resources.
func IsBundled(t kube.Type) bool { return bundled.lookUp(t).kindDefined }

var unknownKind = &Type{form: structForm, record: &record{define: func(r *record) {
	r.list, r.partial = []Field{{"metadata", metadataOf(unknownScope), 0, kube.Never}}, true
}}}

func (c *Catalog) lookUp(t kube.Type) lookup {
	if c == nil {
		return lookup{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.found[t]
	if ok {
		return found
	}
	for _, s := range c.sources {
		if d := s.definitionOf(kube.GroupOf(t.APIVersion), t.Kind); d != nil {
			found = lookup{true, d.typeOf(t)}
			break
		}
	}
	if c.found == nil {
		c.found = map[kube.Type]lookup{}
	}
	c.found[t] = found
	return found
}

// Check judges the names and types of the fields of one object, a mapping node, for the Kubernetes minors from oldest to newest.
func (c *Catalog) Check(object *yaml.Node, apiVersion, kind string, oldest, newest int) []Problem {
	t, origin := c.Of(kube.Type{APIVersion: apiVersion, Kind: kind})
	if origin == BuiltIn {
		return Check(object, apiVersion, kind, oldest, newest)
	}
	return checkObject(object, t.record, minors{oldest, newest})
}

// IsNamespaced reports whether the objects of a kind live in a namespace.
func (c *Catalog) IsNamespaced(t kube.Type) (namespaced, known bool) {
	root, _ := c.Of(t)
	metadata := root.record.field("metadata")
	if metadata == nil {
		return false, false
	}
	return metadata.Type.scope == namespaceScope, metadata.Type.scope != unknownScope
}
