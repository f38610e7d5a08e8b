package kube

import "strings"

var immutableFields = map[string]string{
	"Deployment": "spec.selector", "DaemonSet": "spec.selector", "ReplicaSet": "spec.selector",
	"StatefulSet": "spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy",
	"Job":         "spec.selector spec.template spec.completions spec.completionMode spec.podFailurePolicy",
	"Service":     "spec.clusterIP spec.loadBalancerClass",
	"PersistentVolumeClaim": "spec.storageClassName spec.accessModes spec.volumeMode spec.volumeName spec.selector spec.dataSource " +
		"spec.resources.requests",
	"PersistentVolume": "spec.volumeMode spec.hostPath spec.local spec.nfs spec.csi.driver spec.csi.volumeHandle spec.csi.volumeAttributes",
	"RoleBinding":      "roleRef", "ClusterRoleBinding": "roleRef",
	"Secret":        "type",
	"StorageClass":  "provisioner parameters reclaimPolicy volumeBindingMode",
	"CSIDriver":     "spec.attachRequired spec.volumeLifecycleModes",
	"PriorityClass": "value preemptionPolicy",
	"IngressClass":  "spec.controller",
	"RuntimeClass":  "handler",
}

// ImmutableFields returns the dotted paths of those that the API server does not update in a kind.
func ImmutableFields(kind string) []string { return strings.Fields(immutableFields[kind]) }
