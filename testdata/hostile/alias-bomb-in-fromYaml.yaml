{{ define "b" }}x0: &x0 [a, a]
{{ range until 60 }}x{{ add1 . }}: &x{{ add1 . }} [*x{{ . }}, *x{{ . }}]
{{ end }}{{ end }}a: {{ include "b" . | fromYaml | toJson }}
