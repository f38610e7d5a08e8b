{{ $l := list 1 }}{{ range until 90 }}{{ $l = concat $l $l }}{{ end }}a: {{ toJson $l }}
