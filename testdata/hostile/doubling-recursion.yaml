{{ define "r" }}x{{ include "r" . }}{{ include "r" . }}{{ end }}a: {{ include "r" . }}
