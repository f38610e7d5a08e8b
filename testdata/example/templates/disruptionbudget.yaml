{{- if and .Values.podDisruptionBudget.enabled (gt .Values.replicaCount 1) }}
apiVersion: {{ semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version | ternary "policy/v1" "policy/v1beta1" }}
kind: PodDisruptionBudget
metadata:
  name: {{ include "shop.fullname" . }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "shop.labels" . | nindent 6 }}
{{- end }}
