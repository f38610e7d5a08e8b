package upgrade

import (
	"encoding/base64"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// serverDefaults has what the server puts into a field of that name that is left out.
var serverDefaults = map[string]any{
	"podManagementPolicy": "OrderedReady", "volumeMode": "Filesystem", "apiGroup": "rbac.authorization.k8s.io", "apiVersion": "v1",
	"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate", "attachRequired": true, "volumeLifecycleModes": []any{"Persistent"},
	"completionMode": "NonIndexed", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30.0,
	"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "protocol": "TCP", "defaultMode": 420.0,
	"timeoutSeconds": 1.0, "periodSeconds": 10.0, "successThreshold": 1.0, "failureThreshold": 3.0, "scheme": "HTTP", "expirationSeconds": 3600.0,
}

var (
	// An empty value differs from none in these fields, which are pointers in the server's types.
	pointers = strings.Fields(`storageClassName selector affinity automountServiceAccountToken enableServiceLinks shareProcessNamespace
		runAsUser runAsGroup fsGroup runAsNonRoot privileged allowPrivilegeEscalation readOnlyRootFilesystem`)
	// The keys of these are the user's, and no fields.
	freeMaps = strings.Fields("labels annotations matchLabels nodeSelector data binaryData parameters volumeAttributes")
)

// An update is two versions of one object.
type update struct {
	kind          string
	before, after map[string]any
}

// Refused returns the differences between two versions of an object for which the API server turns the update down.
// It leaves out those that a cluster may accept.
func Refused(before, after map[string]any) (refused []Difference) {
	kind, _ := after["kind"].(string)
	fixed := kube.ImmutableFields(kind)
	if before["immutable"] == true && (kind == "ConfigMap" || kind == "Secret") {
		fixed = append(fixed, "data", "binaryData", "immutable")
	}
	if kind == "Secret" {
		before, after = withPlainData(before), withPlainData(after)
	}
	// A Job with a time to live is gone by then, and the beta versions of workloads let their selectors change.
	if at(before, "spec", "ttlSecondsAfterFinished") != nil || after["apiVersion"] == "extensions/v1beta1" || after["apiVersion"] == "apps/v1beta1" && kind != "StatefulSet" {
		return nil
	}
	u := update{kind, before, after}
	for _, name := range fixed {
		path := strings.Split(name, ".")
		refused = append(refused, slices.DeleteFunc(differences(path, at(before, path...), at(after, path...), true), func(d Difference) bool {
			return u.isStoredAlike(d) || u.mayChange(d)
		})...)
	}
	return refused
}

// withPlainData returns a Secret that has all its content, decoded, under data.
func withPlainData(secret map[string]any) map[string]any {
	data := map[string]any{}
	encoded, _ := secret["data"].(map[string]any)
	for key, v := range encoded {
		data[key] = v
		if text, isText := v.(string); isText && !strings.Contains(text, unknownText) {
			if plain, err := base64.StdEncoding.DecodeString(text); err == nil {
				data[key] = string(plain)
			}
		}
	}
	plain, _ := secret["stringData"].(map[string]any)
	maps.Copy(data, plain)
	secret = maps.Clone(secret)
	secret["data"] = data
	return secret
}

// isStoredAlike reports whether a difference is gone once the server has decoded both sides and filled in its defaults.
func (u update) isStoredAlike(d Difference) bool {
	name, parent := d.Path[len(d.Path)-1], d.Path[max(0, len(d.Path)-2)]
	if len(d.Path) > 1 && slices.Contains(freeMaps, parent) {
		return false
	}
	if parent == "requests" || parent == "limits" || name == "sizeLimit" {
		if order, ok := compareQuantities(d); ok {
			return order == 0
		}
	}
	if preset := u.presetAt(d.Path); preset != nil {
		isPreset := func(v any) bool { return v == nil || v == "" || reflect.DeepEqual(v, preset) }
		return isPreset(d.Old) && isPreset(d.New)
	}
	if slices.Contains(pointers, name) || name == "securityContext" && parent != "spec" {
		return false
	}
	_, wasMap := d.Old.(map[string]any)
	_, isMap := d.New.(map[string]any)
	switch {
	case wasMap && d.New == nil:
		d.New = map[string]any{}
	case isMap && d.Old == nil:
		d.Old = map[string]any{}
	default:
		return !value.IsTrue(d.Old) && !value.IsTrue(d.New)
	}
	return !slices.ContainsFunc(differences(d.Path, d.Old, d.New, true), func(inner Difference) bool { return !u.isStoredAlike(inner) })
}

// presetAt returns what the server gives a field that is left out, or nil.
func (u update) presetAt(path []string) any {
	switch name := path[len(path)-1]; {
	case name == "type" && u.kind == "Secret":
		return "Opaque"
	case name == "preemptionPolicy" && u.kind == "PriorityClass":
		return "PreemptLowerPriority"
	case name == "kind" && u.kind == "StatefulSet":
		return "PersistentVolumeClaim"
	case name == "phase" && u.kind == "StatefulSet":
		return "Pending"
	case name == "completions" && at(u.before, "spec", "completions") == nil && at(u.before, "spec", "parallelism") == nil:
		return 1.0
	case name == "imagePullPolicy":
		image := value.Print(at(itemAt(u.after, path[:len(path)-1]), "image"))
		if _, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":"); tag == "" || tag == "latest" || strings.HasPrefix(tag, "latest@") {
			return "Always"
		}
		return "IfNotPresent"
	default:
		return serverDefaults[name]
	}
}

// mayChange reports whether the server makes an exception for a fixed field, or may do so on some cluster.
func (u update) mayChange(d Difference) bool {
	isOfType := func(o map[string]any, name string) bool { return at(o, "spec", "type") == name }
	switch u.kind + " " + d.Name() {
	case "PersistentVolumeClaim spec.resources.requests.storage":
		order, ok := compareQuantities(d)
		return !ok || order < 0 // growing is up to its class
	case "PersistentVolumeClaim spec.storageClassName", "PersistentVolumeClaim spec.volumeName":
		return d.Old == nil // the cluster may have chosen this very one
	case "PersistentVolumeClaim spec.dataSource": // it comes back from its copy in dataSourceRef
		return d.New == nil
	case "Service spec.clusterIP": // one that is left out is kept, and None does not suit every type
		return !value.IsTrue(d.New) && (d.Old != "None" || !isOfType(u.after, "NodePort") && !isOfType(u.after, "LoadBalancer")) ||
			isOfType(u.before, "ExternalName") || isOfType(u.after, "ExternalName")
	case "Service spec.loadBalancerClass":
		return !isOfType(u.before, "LoadBalancer") || !isOfType(u.after, "LoadBalancer")
	case "Job spec.completions":
		return at(u.after, "spec", "completionMode") == "Indexed" && reflect.DeepEqual(d.New, at(u.after, "spec", "parallelism"))
	case "Job spec.template.spec.serviceAccountName": // it comes back from the copy that the server keeps in serviceAccount
		return !value.IsTrue(d.New)
	case "Deployment spec.selector", "DaemonSet spec.selector", "ReplicaSet spec.selector", "StatefulSet spec.selector":
		return d.Old == nil // a beta version made it from the labels of the pods
	}
	return false
}

func compareQuantities(d Difference) (order int, ok bool) {
	before, err := resource.ParseQuantity(value.Print(d.Old))
	after, err2 := resource.ParseQuantity(value.Print(d.New))
	return before.Cmp(after), err == nil && err2 == nil
}
