{{ range until 90000 }}{{ range until 90000 }}{{ range until 90000 }}x{{ end }}{{ end }}{{ end }}
