package schema

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// siblings leaves out the removed fields, which are no advice.
func siblings(owner *record, on minors) []string {
	names := make([]string, 0, len(owner.fields()))
	for _, f := range owner.fields() {
		if f.Last >= on.newest {
			names = append(names, f.name)
		}
	}
	return names
}

// elsewhere returns the other apiVersions of a kind that have a field at the path.
func elsewhere(kind *record, p path) []string {
	if kind.isCustom() { // it may share its name with a built-in kind
		return nil
	}
	var apiVersions []string
	for _, api := range kube.OfKind(kind.name) {
		if api.APIVersion != kind.apiVersion && hasPath(recordOf(api.APIVersion, api.Kind), p) {
			apiVersions = append(apiVersions, api.APIVersion)
		}
	}
	return apiVersions
}

func hasPath(kind *record, p path) bool {
	at := &Type{form: structForm, record: kind}
	for _, s := range p {
		switch {
		case s.item && at.form == listForm, !s.item && at.form == mapForm:
			at = at.element
		case !s.item && at.form == structForm && at.record.field(s.key) != nil:
			at = at.record.field(s.key).Type
		default:
			return false
		}
	}
	return true
}

// A place is a struct near an unknown field.
type place struct {
	path   string
	record *record
	node   *yaml.Node // nil if the object does not have the place
}

// belongs returns the nearest place that would take the field at the end of the path, with its value.
func belongs(p path, value *yaml.Node) string {
	name := p[len(p)-1].key
	var outward [3][]place // the field's own struct, its parent and its grandparent
	for i := 0; i < len(outward) && len(p) > 0; i++ {
		last := p[len(p)-1]
		outward[i] = []place{{p[:len(p)-1].String(), last.owner, last.mapping}}
		p = p[:len(p)-1].toField()
	}
	children := inside(outward[0])
	// Below lists lie too many structs, such as every kind of volume, for a shared name to mean anything.
	grandchildren := inside(slices.DeleteFunc(slices.Clone(children), func(at place) bool { return strings.HasSuffix(at.path, "[]") }))
	for _, ring := range [][]place{outward[1], children, inside(outward[1]), outward[2], grandchildren} {
		takers := slices.DeleteFunc(slices.Clone(ring), func(at place) bool {
			f := at.record.field(name)
			return f == nil || f.Last != kube.Never || judge(value, f.Type.form) == mistyped
		})
		if i := slices.IndexFunc(takers, func(at place) bool { return at.node != nil }); i >= 0 {
			return takers[i].path
		}
		if len(takers) == 1 { // a choice among several places that the object lacks would be a guess
			return takers[0].path
		}
	}
	return ""
}

// inside returns the structs, and lists of structs, one level below the places.
func inside(places []place) []place {
	var inner []place
	for _, outer := range places {
		for _, f := range outer.record.fields() {
			s, name := f.Type, f.name
			if s.form == listForm {
				s, name = s.element, name+"[]"
			}
			if s.form != structForm || f.Last != kube.Never || serverWritten(f.name) {
				continue
			}
			if outer.path != TopLevel {
				name = outer.path + "." + name
			}
			inner = append(inner, place{name, s.record, valueOf(outer.node, f.name)})
		}
	}
	return inner
}

// serverWritten reports whether a field is one that a chart has no business to fill.
func serverWritten(name string) bool {
	return name == "status" || name == "managedFields" || name == "ownerReferences" || name == "ephemeralContainers"
}

func valueOf(mapping *yaml.Node, name string) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i+1]
		}
	}
	return nil
}
