{{ define "r" }}{{ if gt . 0 }}{{ template "r" (sub . 1) }}{{ template "r" (sub . 1) }}{{ end }}x{{ end }}a: {{ template "r" 80 }}
