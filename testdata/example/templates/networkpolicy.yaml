{{- if .Values.networkPolicy.enabled }}
apiVersion: policy/v1
kind: NetworkPolicy
metadata:
  name: {{ include "shop.fullname" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "shop.labels" . | nindent 6 }}
  ingress:
    - ports:
        - port: http
{{- end }}
