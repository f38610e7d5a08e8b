{{ range until 100 }}{{ $l := until (add 90000 . | int) }}a{{ . }}: {{ uniq $l | len }}
{{ end }}
