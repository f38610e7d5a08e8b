package schema

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/client-go/kubernetes/scheme"
	"pgregory.net/rapid"
	sigsyaml "sigs.k8s.io/yaml"
)

// agree compares Check with what Helm and the API server do: turn YAML into JSON, then decode it strictly.
func agree(t *testing.T, api, body string) {
	t.Helper()
	apiVersion, kind, _ := strings.Cut(api, " ")
	text := fmt.Sprintf("apiVersion: %s\nkind: %s\n%s\n", apiVersion, kind, body)
	data, err := sigsyaml.YAMLToJSON([]byte(text))
	if err == nil {
		decoder := json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme.Scheme, scheme.Scheme, json.SerializerOptions{Strict: true})
		_, _, err = decoder.Decode(data, nil, nil)
	}
	if problems := checkNewest(t, api, text); (problems == nil) != (err == nil) {
		t.Errorf("%s %s:\n  Check: %s\n  decoding: %v", api, body, describe(problems), err)
	}
}

func TestValuesAgreeWithDecoding(t *testing.T) {
	values := strings.Split(`|~|null|NULL|"null"|""|a|'a'|y|N|yes|Off|oN|"yes"|true|False|tRUE|'true'|=|`+
		`0|-1|+1|0644|0o17|089|0x1F|0b11|-0b11|1_000|"1"|1.0|1.|.5|1.5|1e3|1e+06|1e-3|1e21|1e999|1.2.3|1:30|.inf|-.Inf|.nan|inf|`+
		`2147483647|2147483648|-2147483648|-2147483649|9223372036854775807|9223372036854775808|-9223372036854775808|18446744073709551616|`+
		`0xFFFFFFFFFFFFFFFF|100m|1Gi|1GB|1gi|" 1Gi "|1 Gi|25%|1h30m|YQ==|YQ|"YW\nJj"|`+
		`2024-01-02|2024-01-02T03:04:05Z|"2024-01-02T03:04:05+01:00"|2024-01-02T03:04:05.000006Z|2024-01-02 03:04:05|`+
		`!!str 1|!!str yes|!!int "1"|!!float 1|!!bool yes|!!null ""|!!binary WVE9PQ==|!!binary YQ==|!custom 1|`+
		`[]|[a]|[1]|[256]|[null]|[[]]|[{}]|{}|{a: b}|{a: 1}|{1: a}|{a: null}|{name: a}|>-`+"\n      1", "|")
	for _, slot := range []struct{ api, prefix string }{
		{"v1 Pod", "spec:\n  hostname:"},
		{"v1 Pod", "spec:\n  hostPID:"},
		{"v1 Pod", "spec:\n  priority:"},
		{"v1 Pod", "spec:\n  activeDeadlineSeconds:"},
		{"v1 Pod", "spec:\n  overhead:\n    cpu:"},
		{"v1 Pod", "spec:\n  os:"},
		{"v1 Pod", "spec:\n  nodeSelector:"},
		{"v1 Pod", "spec:\n  containers:"},
		{"v1 Pod", "metadata:\n  finalizers:"},
		{"v1 Pod", "metadata:\n  creationTimestamp:"},
		{"v1 Secret", "data:\n  a:"},
		{"policy/v1 PodDisruptionBudget", "spec:\n  minAvailable:"},
		{"coordination.k8s.io/v1 Lease", "spec:\n  renewTime:"},
	} {
		for _, value := range values {
			agree(t, slot.api, slot.prefix+" "+value)
		}
	}
}

func TestObjectsAgreeWithDecoding(t *testing.T) {
	for _, test := range []struct{ api, body string }{
		{"apps/v1 Deployment", deployment},
		{"apps/v1 Deployment", strings.Replace(deployment, "httpGet", "httpget", 1)},
		{"apps/v1 ControllerRevision", "data: {any: [thing]}"},
		{"v1 Pod", "metadata: {managedFields: [{fieldsV1: {'f:spec': {}}}]}"},
		{"v1 Pod", "spec: {ephemeralContainers: [{name: a, targetContainerName: b}]}"},
		{"v1 Pod", "spec: {other: null}"},
		{"v1 Pod", "metadata: {name: 1, name: a}"},
		{"v1 Pod", "metadata: {name: a, name: 1}"},
		{"v1 Pod", "metadata: {labels: &l {a: b}, annotations: *l}"},
		{"v1 Pod", "metadata: {labels: &l {a: b}, name: *l}"},
		{"v1 Pod", "metadata: {namespace: &k name, *k : a}"},
		{"v1 Pod", "metadata: {namespace: &k name, name: 1, *k : a}"},
		{"v1 Pod", "metadata: {labels: &l {name: b}, <<: *l}"},
		{"v1 Pod", "metadata: {labels: &l {a: b}, <<: *l}"},
		{"v1 Pod", "metadata: {<<: {name: 1}, name: a}"},
		{"v1 Pod", "metadata: {name: a, <<: {name: 1}}"},
		{"v1 Pod", "metadata: {<<: [{name: a}, {name: 1}]}"},
		{"v1 Pod", "metadata: {<<: [{name: 1}, {name: a}]}"},
		{"v1 Pod", "metadata: {<<: {<<: {name: 1}}}"},
		{"v1 Pod", "metadata: {'<<': {name: a}}"},
	} {
		agree(t, test.api, test.body)
	}
}

// No built-in kind has a duration, so there is no object to decode.
func TestDurationsAgreeWithDecoding(t *testing.T) {
	for _, text := range []string{"1h30m", "'0'", "0", "1d", "''", "null", "[]"} {
		err := sigsyaml.Unmarshal([]byte(text), new(metav1.Duration))
		if got := judge(parse(t, text), durationForm); (got == accepted) != (err == nil) {
			t.Errorf("%s: verdict %v, and decoding returns %v", text, got, err)
		}
	}
}

func TestQuantitiesAgreeWithParseQuantity(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?[0-9]{1,3}\.?[0-9]?[.numkKMGTPEeB]?[-+i]?[0-9]?`).Draw(t, "text")
		if _, err := resource.ParseQuantity(text); isQuantity(text) != (err == nil) {
			t.Fatalf("isQuantity is %v, and ParseQuantity returns %v", isQuantity(text), err)
		}
	})
}
