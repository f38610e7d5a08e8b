{{ $l := list 1 }}{{ range until 90 }}{{ $l = list $l $l }}{{ end }}a: {{ toJson $l }}
