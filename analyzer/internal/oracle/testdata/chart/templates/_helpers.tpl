{{- define "dot" }}{{ . }}{{ end }}
{{- define "name" }}{{ .Release.Name }}-{{ .Chart.Name }}{{ end }}
{{- define "deep" }}{{ .a.b.c }}{{ end }}
{{- define "viaInclude" }}{{ include "deep" . }}{{ end }}
{{- define "viaTemplate" }}{{ template "deep" . }}{{ end }}
{{- define "refuse" }}{{ fail "refused" }}{{ end }}
{{- define "count" }}{{ $_ := set . "n" (add1 .n) }}{{ end }}
{{- define "read" }}{{ .m.k }}{{ end }}
{{- define "down" }}{{ if gt . 0 }}{{ . }}{{ include "down" (sub . 1) }}{{ end }}{{ end }}
{{- define "forever" }}{{ include "forever" . }}{{ end }}
{{- define "file" }}{{ .Template.Name }}{{ end }}
{{- define "blank" }}{{ end }}
