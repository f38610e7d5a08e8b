package upgrade

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// fixedFields has, by kind, those that the API server does not update.
var fixedFields = map[string]string{
	"Deployment": "spec.selector", "DaemonSet": "spec.selector", "ReplicaSet": "spec.selector",
	"StatefulSet":           "spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy",
	"Job":                   "spec.selector spec.template",
	"Service":               "spec.clusterIP",
	"PersistentVolumeClaim": "spec.storageClassName spec.accessModes spec.volumeMode spec.selector spec.resources.requests.storage",
	"RoleBinding":           "roleRef", "ClusterRoleBinding": "roleRef",
	"Secret":       "type",
	"StorageClass": "provisioner parameters reclaimPolicy volumeBindingMode",
}

// serverDefaults has what the server puts into a field of that name that is left out.
var serverDefaults = map[string]any{
	"podManagementPolicy": "OrderedReady", "volumeMode": "Filesystem", "type": "Opaque", "apiGroup": "rbac.authorization.k8s.io",
	"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate", "kind": "PersistentVolumeClaim", "apiVersion": "v1",
}

// Refused returns the differences between two versions of an object for which the API server turns the update down.
func Refused(before, after map[string]any) (refused []Difference) {
	kind, _ := after["kind"].(string)
	fixed := strings.Fields(fixedFields[kind])
	if before["immutable"] == true {
		fixed = append(fixed, "data", "binaryData", "stringData", "immutable")
	}
	// A Job with a time to live is gone by then, and the beta versions of workloads let their selectors change.
	if at(before, "spec", "ttlSecondsAfterFinished") != nil || after["apiVersion"] == "extensions/v1beta1" || after["apiVersion"] == "apps/v1beta1" && kind != "StatefulSet" {
		return nil
	}
	for _, name := range fixed {
		path := strings.Split(name, ".")
		for _, d := range differences(path, at(before, path...), at(after, path...), true) {
			if !isAccepted(d) && (name != "spec.clusterIP" || at(after, "spec", "type") != "ExternalName") {
				refused = append(refused, d)
			}
		}
	}
	return refused
}

func isAccepted(d Difference) bool {
	last := d.Path[len(d.Path)-1]
	switch preset := serverDefaults[last]; {
	case !value.IsTrue(d.Old) && !value.IsTrue(d.New) && last != "storageClassName":
		return true
	case preset != nil && (d.Old == nil && d.New == preset || d.New == nil && d.Old == preset):
		return true
	case last == "storage":
		before, err := resource.ParseQuantity(value.Print(d.Old))
		after, err2 := resource.ParseQuantity(value.Print(d.New))
		return err != nil || err2 != nil || after.Cmp(before) == 0 || after.Cmp(before) > 0 && !slices.Contains(d.Path, "volumeClaimTemplates")
	case last == "storageClassName" && len(d.Path) == 2:
		return d.Old == nil // the class that the cluster chose may be this very one
	}
	// The selector that an old workload left out was made from the labels of its pods.
	return last == "selector" && d.Old == nil
}
