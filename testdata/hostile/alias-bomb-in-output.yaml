apiVersion: v1
kind: ConfigMap
x0: &x0 [a, a]
{{ range until 60 }}x{{ add1 . }}: &x{{ add1 . }} [*x{{ . }}, *x{{ . }}]
{{ end }}data: *x60

