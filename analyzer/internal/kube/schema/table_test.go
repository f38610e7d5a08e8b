package schema

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

const advice = "see docs/kubernetes-releases.md"

// notResources are in k8s.io/api with metadata, but no chart can create them: most are the bodies of subresources.
var notResources = []string{
	"v1 PodStatusResult", "v1 RangeAllocation", "authentication.k8s.io/v1 TokenRequest",
	"policy/v1 Eviction", "policy/v1beta1 Eviction",
	"apps/v1beta1 Scale", "apps/v1beta2 Scale", "autoscaling/v1 Scale", "extensions/v1beta1 Scale",
}

func TestTablesKnowTheKindsAndFieldsOfTheModule(t *testing.T) {
	compared := map[*record]bool{}
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		apiVersion, kind := gvk.ToAPIVersionAndKind()
		if !reflect.PointerTo(goType).Implements(reflect.TypeFor[metav1.Object]()) || slices.Contains(notResources, apiVersion+" "+kind) {
			continue
		}
		if _, ok := kube.Lookup(apiVersion, kind); !ok {
			t.Errorf("apis.tsv lacks %s %s; %s", apiVersion, kind, advice)
			continue
		}
		compareShape(t, apiVersion+" "+kind, &Type{form: structForm, record: recordOf(apiVersion, kind)}, goType, compared)
	}
	if !compared[recordOf("v1", "Container")] {
		t.Error("the comparison did not reach Container")
	}
}

func compareShape(t *testing.T, at string, s *Type, goType reflect.Type, compared map[*record]bool) {
	t.Helper()
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	switch want := formOf(goType); {
	case s.form != want:
		t.Errorf("%s: the table has %q for %v; %s", at, forms[s.form].spelling, goType, advice)
	case s.element != nil:
		compareShape(t, at+"[]", s.element, goType.Elem(), compared)
	case s.record != nil && !compared[s.record]:
		compared[s.record] = true
		goFields := jsonFields(goType)
		for name, fieldType := range goFields {
			if f := s.record.field(name); f == nil || f.Last != kube.Never {
				t.Errorf("the table lacks %s.%s; %s", at, name, advice)
			} else {
				compareShape(t, at+"."+name, f.Type, fieldType, compared)
			}
		}
		for _, f := range s.record.fields() {
			if f.Last == kube.Never && goFields[f.name] == nil {
				t.Errorf("the table still has %s.%s; %s", at, f.name, advice)
			}
		}
	}
}

func formOf(goType reflect.Type) form {
	if reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return map[string]form{
			"Quantity": quantityForm, "IntOrString": intOrStringForm,
			"Time": timeForm, "MicroTime": microTimeForm, "Duration": durationForm,
		}[goType.Name()]
	}
	if goType == reflect.TypeFor[[]byte]() {
		return bytesForm
	}
	return map[reflect.Kind]form{
		reflect.Struct: structForm, reflect.Slice: listForm, reflect.Map: mapForm, reflect.String: stringForm,
		reflect.Bool: boolForm, reflect.Int32: int32Form, reflect.Int64: int64Form, reflect.Int: int64Form,
	}[goType.Kind()]
}

func jsonFields(goType reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for f := range goType.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			maps.Copy(fields, jsonFields(f.Type))
		case name == "":
			fields[f.Name] = f.Type
		case name != "-":
			fields[name] = f.Type
		}
	}
	return fields
}

func TestEveryRowIsFoundAndRefersToRows(t *testing.T) {
	for _, row := range strings.Split(strings.TrimSuffix(table, "\n"), "\n")[1:] {
		name, cells, _ := strings.Cut(row, "\t")
		if got, ok := findRow(table, name); !ok || got != cells {
			t.Fatalf("findRow(%q) = %q, %v", name, got, ok)
		}
		for _, f := range decodeType(name, "").record.fields() {
			s := f.Type
			for s.element != nil {
				s = s.element
			}
			if s.record == nil {
				continue
			}
			if _, ok := findRow(table, s.record.apiVersion+"."+s.record.name); !ok {
				t.Errorf("%s.%s refers to %v, which has no row", name, f.name, s.record.recordName)
			}
		}
	}
}
