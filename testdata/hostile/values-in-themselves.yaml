{{ $_ := set .Values "root" $ }}{{ $_ = set .Values "l" (list .Values) }}a: {{ toYaml .Values }}
b: {{ include "common" .Values }}{{ define "common" }}{{ .root.Values.root.Values.on }}{{ end }}
