{{ define "r" }}{{ include "r" . }}{{ end }}a: {{ include "r" . }}
