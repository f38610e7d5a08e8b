package schema

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

func parse(t testing.TB, text string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return document.Content[0]
}

// check takes the apiVersion and the kind as one string: "apps/v1 Deployment".
func check(t testing.TB, api, text string, oldest, newest int) []Problem {
	t.Helper()
	apiVersion, kind, _ := strings.Cut(api, " ")
	return Check(parse(t, text), apiVersion, kind, oldest, newest)
}

func checkNewest(t testing.TB, api, text string) []Problem {
	t.Helper()
	return check(t, api, text, kube.NewestMinor, kube.NewestMinor)
}

func describe(problems []Problem) string {
	var lines []string
	for _, p := range problems {
		fault := map[Fault]string{
			Unknown: "unknown", WrongType: "wants " + p.Want,
			TooNew: fmt.Sprint("since ", p.Minor), Removed: fmt.Sprint("gone in ", p.Minor),
		}[p.Fault]
		if p.Malformed {
			fault += ", malformed"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", p.Owner, p.Path, fault))
	}
	return strings.Join(lines, "; ")
}

func TestUnknownAndWrongType(t *testing.T) {
	for _, test := range []struct{ api, text, want string }{
		{"example.com/v1 Widget", "metadata: 1", ""},
		{"v1 Deployment", "metadata: 1", ""},
		{"v1 Pod", "[1]", ""},
		{"v1 Pod", "spec: {containers: [{nodeSelector: {}}]}", "Container spec.containers[].nodeSelector: unknown"},
		{"v1 Pod", "Spec: {hostPID: 1}", "Pod Spec: unknown"},
		{"v1 Pod", "spec: {volumes: [{name: a, emptyDir: {}, volumeSource: {}}]}", "Volume spec.volumes[].volumeSource: unknown"},
		{"v1 Pod", "spec: {containers: [{lifecycle: {preStop: {grpc: {}}}}]}", "LifecycleHandler spec.containers[].lifecycle.preStop.grpc: unknown"},
		{"v1 Pod", "spec: {containers: {name: a}}", "PodSpec spec.containers: wants a list"},
		{"v1 Pod", "spec: {imagePullSecrets: [a, null]}", "PodSpec spec.imagePullSecrets[]: wants a map"},
		{"v1 Pod", "spec: {hostPID: 'true', priority: '1'}", "PodSpec spec.hostPID: wants a boolean; PodSpec spec.priority: wants an integer"},
		{"v1 Pod", "spec: {priority: 1.5}", "PodSpec spec.priority: wants an integer"},
		{"v1 Pod", "spec: {priority: 3000000000}", "PodSpec spec.priority: wants a 32-bit integer, malformed"},
		{"v1 Pod", "spec: {overhead: {cpu: 1GB}}", "PodSpec spec.overhead.cpu: wants a quantity, malformed"},
		{"v1 Pod", "metadata: {labels: {a: on, b: 'on'}}", "ObjectMeta metadata.labels.a: wants a string"},
		{"v1 Secret", "data: {a: not base64}", "Secret data.a: wants a base64 string, malformed"},
		{"v1 Service", "spec: {ports: [{targetPort: true}]}", "ServicePort spec.ports[].targetPort: wants an integer or a string"},
		{"apiextensions.k8s.io/v1 CustomResourceDefinition", "{spec: 1, metadata: {label: a}}", "ObjectMeta metadata.label: unknown"},
	} {
		if got := describe(checkNewest(t, test.api, test.text)); got != test.want {
			t.Errorf("%s %s:\n got %q\nwant %q", test.api, test.text, got, test.want)
		}
	}
}

func TestTooNewAndRemoved(t *testing.T) {
	const claim = "spec: {resources: {claims: [{name: a}], requests: {storage: 1Gi}}}"
	for _, test := range []struct {
		api, text      string
		oldest, newest int
		want           string
	}{
		{"v1 Service", "spec: {trafficDistribution: a}", 29, 37, "ServiceSpec spec.trafficDistribution: since 30"},
		{"v1 Service", "spec: {trafficDistribution: a}", 30, 37, ""},
		{"v1 Service", "spec: {trafficDistribution: 1}", 29, 29, "ServiceSpec spec.trafficDistribution: since 30; ServiceSpec spec.trafficDistribution: wants a string"},
		{"v1 Service", "spec: {type: a}", 0, kube.Never, ""},
		{"v1 Pod", "spec: {containers: [{startupProbe: {}}]}", 10, 37, ""}, // came in 1.16, where the table starts
		{"v1 Pod", "spec: {resources: {claims: [{request: a, b: c}]}}", 16, 37, "PodSpec spec.resources: since 32; ResourceClaim spec.resources.claims[].b: unknown"},
		{"v1 Pod", "spec: {containers: [{lifecycle: {preStop: {exec: {}, sleep: {}}}}]}", 16, 37, "LifecycleHandler spec.containers[].lifecycle.preStop.sleep: since 29"},
		{"batch/v1 CronJob", "spec: {jobTemplate: {spec: {suspend: true}}}", 16, 37, ""}, // came with the apiVersion
		{"batch/v1beta1 CronJob", "spec: {jobTemplate: {spec: {suspend: true}}}", 16, 37, "JobSpec spec.jobTemplate.spec.suspend: since 21"},
		{"v1 Service", "spec: {topologyKeys: []}", 17, 21, ""},
		{"v1 Service", "spec: {topologyKeys: []}", 17, 22, "ServiceSpec spec.topologyKeys: gone in 22"},
		{"v1 Service", "spec: {topologyKeys: []}", 30, 37, "ServiceSpec spec.topologyKeys: gone in 22"},
		{"v1 Service", "spec: {topologyKeys: []}", 16, 37, "ServiceSpec spec.topologyKeys: since 17; ServiceSpec spec.topologyKeys: gone in 22"},
		{"v1 PersistentVolumeClaim", claim, 26, 28, ""}, // the Go type has another name there
		{"v1 PersistentVolumeClaim", claim, 26, 37, "VolumeResourceRequirements spec.resources.claims: gone in 29"},
		{"batch/v1 CronJob", "metadata: {clusterName: a}", 21, 37, "ObjectMeta metadata.clusterName: gone in 25"},
		{"batch/v1beta1 CronJob", "metadata: {clusterName: a}", 21, 37, ""}, // went with the apiVersion
		{"policy/v1beta1 PodDisruptionBudget", "metadata: {clusterName: a}", 30, 37, ""},
	} {
		if got := describe(check(t, test.api, test.text, test.oldest, test.newest)); got != test.want {
			t.Errorf("%s %s on %d to %d:\n got %q\nwant %q", test.api, test.text, test.oldest, test.newest, got, test.want)
		}
	}
}

func TestHints(t *testing.T) {
	for _, test := range []struct{ api, text, belongs, elsewhere string }{
		{"v1 Pod", "spec: {containers: [{nodeSelector: {}}]}", "spec", ""},
		{"v1 Pod", "spec: {containers: [{nodeSelector: 1}]}", "", ""},
		{"v1 Pod", "spec: {image: a, initContainers: []}", "spec.initContainers[]", ""},
		{"v1 Pod", "spec: {image: a}", "", ""},
		{"v1 Pod", "spec: {labels: {}}", "metadata", ""},
		{"v1 Pod", "podIP: a", "", ""},
		{"v1 ConfigMap", "metadata: {data: {}}", TopLevel, ""},
		{"apps/v1 Deployment", "spec: {containers: []}", "spec.template.spec", ""},
		{"apps/v1 Deployment", "spec: {template: {spec: {replicas: 1}}}", "spec", ""},
		{"apps/v1 Deployment", "spec: {rollbackTo: {}}", "", "apps/v1beta1 extensions/v1beta1"},
		{"networking.k8s.io/v1 Ingress", "spec: {rules: [{http: {paths: [{backend: {serviceName: a}}]}}]}", "", "extensions/v1beta1 networking.k8s.io/v1beta1"},
		{"networking.k8s.io/v1beta1 Ingress", "spec: {defaultBackend: {}}", "", "networking.k8s.io/v1"},
	} {
		problems := checkNewest(t, test.api, test.text)
		if len(problems) != 1 {
			t.Errorf("%s: got %q, want one problem", test.text, describe(problems))
		} else if p := problems[0]; p.Belongs != test.belongs || strings.Join(p.Elsewhere, " ") != test.elsewhere {
			t.Errorf("%s: belongs at %q, elsewhere %q; want %q, %q", test.text, p.Belongs, p.Elsewhere, test.belongs, test.elsewhere)
		}
	}
}

func TestSiblingsLeaveOutRemovedFields(t *testing.T) {
	got := checkNewest(t, "v1 PersistentVolumeClaim", "spec: {resources: {request: {}}}")[0].Siblings
	if diff := cmp.Diff([]string{"limits", "requests"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestProblemsPointAtTheirNodes(t *testing.T) {
	problems := checkNewest(t, "v1 Pod", "metadata:\n  generation: &n 1\n  name: *n\n  finalizers:\n  - 2\n")
	if len(problems) != 2 {
		t.Fatalf("got %q, want two problems", describe(problems))
	}
	if p := problems[0]; p.Key.Line != 3 || p.Value.Line != 2 {
		t.Errorf("alias: key on line %d and value on line %d, want 3 and 2", p.Key.Line, p.Value.Line)
	}
	if p := problems[1]; p.Key != nil || p.Value.Line != 5 {
		t.Errorf("item: key %v and value on line %d, want none and 5", p.Key, p.Value.Line)
	}
}

func TestCyclesEnd(t *testing.T) {
	for _, text := range []string{"metadata: &m {<<: *m}", "metadata: &m {<<: [*m, *m]}", "metadata: {<<: &s [*s]}"} {
		const want = "Pod other: unknown"
		if got := describe(checkNewest(t, "v1 Pod", text+"\nother: 1")); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	records.byName = nil
	object := parse(t, deployment+"other: 1\n")
	got := make([]string, 8)
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() { got[i] = describe(Check(object, "apps/v1", "Deployment", 25, 37)) })
	}
	group.Wait()
	if diff := cmp.Diff(slices.Repeat([]string{"Deployment other: unknown"}, len(got)), got); diff != "" {
		t.Error(diff)
	}
}

func TestSoundObjectAllocatesNothing(t *testing.T) {
	object := parse(t, deployment)
	if n := testing.AllocsPerRun(10, func() { Check(object, "apps/v1", "Deployment", 25, 37) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkCheck(b *testing.B) {
	object := parse(b, deployment)
	for _, name := range []string{"warm", "cold"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if name == "cold" {
					records.byName = nil
				}
				if problems := Check(object, "apps/v1", "Deployment", 25, 37); problems != nil {
					b.Fatal(describe(problems))
				}
			}
		})
	}
}

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo
  labels: &labels {app.kubernetes.io/name: demo, app.kubernetes.io/version: "1.0"}
spec:
  replicas: 2
  selector: {matchLabels: *labels}
  strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  template:
    metadata: {labels: *labels}
    spec:
      securityContext: {runAsUser: 1001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: app
          image: app:1.0
          args: [--port, "8080"]
          env:
            - {name: MODE, value: fast}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          ports: [{name: http, containerPort: 8080}]
          readinessProbe: {httpGet: {path: /, port: http}, periodSeconds: 5}
          resources: {limits: {cpu: 0.5, memory: 128Mi}}
          volumeMounts: [{name: config, mountPath: /etc/app, readOnly: true}]
      volumes:
        - {name: config, configMap: {name: demo, defaultMode: 0644}}
`
