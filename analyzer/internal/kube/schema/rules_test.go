package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// typeAt takes a place such as "v1 Pod spec.containers[].name".
func typeAt(t *testing.T, c *Catalog, place string) *Type {
	t.Helper()
	words := strings.Fields(place)
	at, _ := c.Of(kube.Type{APIVersion: words[0], Kind: words[1]})
	for step := range strings.FieldsFuncSeq(strings.Join(words[2:], ""), func(r rune) bool { return r == '.' }) {
		name, isList := strings.CutSuffix(step, "[]")
		f, ok := at.Field(name)
		if !ok {
			t.Fatalf("%s: no field %s", place, name)
		}
		if at = f.Type; isList {
			at = at.Element()
		}
	}
	return at
}

func TestRefuses(t *testing.T) {
	for _, test := range []struct{ place, value, want string }{
		{"v1 Pod spec.restartPolicy", "OnError", "must be one of Always, Never or OnFailure"},
		{"v1 Pod spec.restartPolicy", "Never", ""},
		{"v1 Pod spec.restartPolicy", `""`, ""},
		{"v1 Pod spec.restartPolicy", "1", ""},
		{"apps/v1 Deployment spec.template.spec.restartPolicy", "Never", "must be Always"},
		{"batch/v1beta1 CronJob spec.jobTemplate.spec.template.spec.restartPolicy", "Always", "must be Never or OnFailure"},
		{"v1 Pod spec.containers[].image", `""`, "must not be empty"},
		{"v1 Pod spec.containers[].image", "null", ""},
		{"v1 Pod spec.containers[].ports[].name", "metrics-exporter", "must have at most 15 characters"},
		{"v1 Pod spec.containers[].env[].name", "1 odd name", ""},
		{"v1 Pod spec.volumes[].secret.defaultMode", "644", "must be from 0 to 511"},
		{"v1 Pod spec.volumes[].secret.defaultMode", "0644", ""},
		{"v1 Pod spec.readinessGates[].conditionType", "example.com/ready", ""},
		{"v1 Pod metadata.name", "a.b", ""},
		{"v1 Pod metadata.name", "a:b", "must be a lowercase DNS name"},
		{"v1 Pod metadata.namespace", "a.b", "must be a lowercase DNS name without dots"},
		{"v1 Pod metadata.labels.chart", `""`, ""},
		{"v1 Service metadata.name", "a.b", "must be a lowercase DNS name without dots"},
		{"v1 Service metadata.name", "1a", ""},
		{"v1 Service spec.ports[].targetPort", "80", ""},
		{"v1 Service spec.ports[].targetPort", `"80"`, "must be lowercase letters and digits with single hyphens between them, and have a letter"},
		{"v1 Service spec.ports[].port", "0", "must be from 1 to 65535"},
		{"v1 PersistentVolumeClaim spec.accessModes[]", `""`, "must not be empty"},
		{"apps/v1 StatefulSet spec.volumeClaimTemplates[].spec.accessModes[]", "Odd", ""},
		{"apps/v1 Deployment spec.template.metadata.name", "A/b", ""},
		{"apps/v1 Deployment spec.replicas", "-1", "must be at least 0"},
		{"batch/v1 CronJob spec.jobTemplate.metadata.labels.a", "a+b", ""},
		{"rbac.authorization.k8s.io/v1 ClusterRole metadata.name", "system:Reader", ""},
		{"rbac.authorization.k8s.io/v1 ClusterRole metadata.namespace", "Not Used", ""},
		{"networking.k8s.io/v1 Ingress spec.rules[].host", `"*.example.com"`, ""},
		{"networking.k8s.io/v1 Ingress spec.rules[].host", `"*"`, `must be a lowercase DNS name, which may start with "*."`},
		{"networking.k8s.io/v1 Ingress spec.ingressClassName", `""`, "must not be empty"},
		{"batch/v1 CronJob spec.schedule", "0 0 3 * * *", "must be five fields of cron, or a name such as @daily"},
		{"batch/v1 CronJob spec.schedule", "CRON_TZ=UTC 0 3 * * *", ""},
		{"batch/v1 CronJob spec.schedule", `"@every 1h"`, ""},
		{"coordination.k8s.io/v1 Lease metadata.labels.a", strings.Repeat("a", 64), "must have at most 63 characters"},
		{"example.com/v1 Unheard metadata.labels.a", strings.Repeat("a", 64), "must have at most 63 characters"},
		{"example.com/v1 Unheard metadata.name", "A:b", ""},
	} {
		at := typeAt(t, nil, test.place)
		if got := at.Refuses(parse(t, test.value)); got != test.want || got != "" && !at.IsJudged() {
			t.Errorf("%s: %s: got %q, want %q", test.place, test.value, got, test.want)
		}
	}
}

func TestRefusesKey(t *testing.T) {
	for _, test := range []struct {
		place, key string
		refused    bool
	}{
		{"v1 Pod metadata.labels", "example.com/Name", false},
		{"v1 Pod metadata.labels", "Example.com/name", true},
		{"v1 Pod metadata.annotations", "Example.com/name", false},
		{"v1 Pod metadata.annotations", "a/b/c", true},
		{"v1 ConfigMap data", "a/b", true},
		{"v1 ConfigMap data", ".env", false},
		{"v1 Pod spec.containers[].resources.limits", "mem", true},
		{"v1 Pod spec.containers[].resources.limits", "example.com/gpu", false},
		{"storage.k8s.io/v1 StorageClass parameters", "any thing", false},
	} {
		if got := typeAt(t, nil, test.place).RefusesKey(test.key); (got != "") != test.refused {
			t.Errorf("%s: %s: got %q", test.place, test.key, got)
		}
	}
}

// summarise puts into words the rules of a type that are not about scalars.
func summarise(t *Type) string {
	keys, onlyApply := t.ListKeys()
	var words []string
	for _, part := range []struct {
		holds bool
		text  string
	}{
		{t.Name() != "", t.Name()},
		{t.Required() != nil, fmt.Sprint("needs", t.Required())},
		{keys != nil, fmt.Sprint("keys", keys)},
		{onlyApply, "onlyApply"},
		{t.UniqueFields() != nil, fmt.Sprint("unique", t.UniqueFields())},
		{t.IsSet(), "set"},
		{t.MinItems() > 0, fmt.Sprint("min", t.MinItems())},
		{t.RefusesNull(), "notNull"},
		{t.ApplyRefusesNull(), "notNullInApply"},
	} {
		if part.holds {
			words = append(words, part.text)
		}
	}
	return strings.Join(words, " ")
}

func TestRulesOfStructsAndLists(t *testing.T) {
	for place, want := range map[string]string{
		"v1 Pod":                                                      "Pod needs[metadata spec]",
		"v1 Pod spec.containers":                                      "keys[{name }] min1 notNull",
		"v1 Pod spec.containers[]":                                    "Container needs[image name] notNull",
		"v1 Pod spec.containers[].env":                                "keys[{name }] onlyApply",
		"v1 Pod spec.containers[].ports":                              "keys[{containerPort } {protocol TCP}] onlyApply unique[name]",
		"v1 Pod spec.containers[].args[]":                             "",
		"v1 Pod spec.imagePullSecrets[]":                              "LocalObjectReference notNullInApply",
		"v1 Service spec.ports":                                       "keys[{port } {protocol TCP}] unique[name]",
		"batch/v1 Job spec.template.spec":                             "PodSpec needs[containers restartPolicy] notNull",
		"apps/v1 DaemonSet spec":                                      "DaemonSetSpec needs[selector template] notNull",
		"extensions/v1beta1 DaemonSet spec":                           "DaemonSetSpec needs[template] notNull",
		"v1 PodTemplate template.spec":                                "PodSpec",
		"example.com/v1 Unheard":                                      "",
		"example.com/v1 Unheard metadata":                             "ObjectMeta",
		"networking.k8s.io/v1 Ingress spec.rules[].http.paths[]":      "HTTPIngressPath needs[backend pathType] notNull",
		"networking.k8s.io/v1beta1 Ingress spec.rules[].http.paths[]": "HTTPIngressPath needs[backend] notNull",
	} {
		if got := summarise(typeAt(t, nil, place)); got != want {
			t.Errorf("%s: got %q, want %q", place, got, want)
		}
	}
}

func TestDefault(t *testing.T) {
	spec := typeAt(t, nil, "v1 Service spec")
	for field, want := range map[string]string{"type": "ClusterIP", "clusterIP": "", "unheard": ""} {
		if got, ok := spec.Default(field); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", field, got, ok)
		}
	}
}
