{{ range until 4000000000 }}a: 1
{{ end }}
