{{ define "r" }}{{ template "r" . }}{{ end }}a: {{ template "r" . }}
