{{ range until 1000 }}a{{ . }}: {{ repeat (add 8000000 . | int) "a" | splitList "" | len }}
{{ end }}
